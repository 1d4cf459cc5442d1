// Reading a core's ports from its sources, against what Verilator makes of the same sources.
#include "design/netlist/top_module.hpp"

#include "sim/external/portable.hpp"
#include "sim/verilator/build.hpp"
#include "support/support.hpp"

namespace rvscout {
namespace {

constexpr std::string_view kMacros = R"(
`define PAIR(name, width = 4) output logic [width-1:0] name``_a, \
  name``_b  // a comment, with a comma
`define WIDE 8
)";

constexpr std::string_view kNewStyle = R"(
`include "macros.svh"
package p;
  typedef enum logic [1:0] {Idle, Busy = 2} state_t;
  localparam int Depth = 2, Shadowed = 3;
endpackage
module core_helper (input decoy); endmodule
/* module core (input commented); */
module core import p::*; #(parameter int Shadowed = (1 + 2), parameter S = "(input quoted,") (
  (* keep *) input clk, reset,
  input state_t state,
`ifdef ABSENT
  input absent,
  `ifndef ALSO_ABSENT input nested, `else input nested_too, `endif
`elsif PRESENT
  input logic [`WIDE-1:0] present, also_wide,
`else
  input otherwise,
`endif
  `PAIR(x), `PAIR(y, 2),
  input logic [3:0] array [Depth],
  output reg last = 1'b0
);
  always @(*) x_a = 0;
endmodule
)";

constexpr std::string_view kOldStyle =
    "\xef\xbb\xbfmodule core(a, b, c, d);\r\n"
    "  function f; input not_a_port; f = not_a_port; endfunction\r\n"
    "  input a, b;\r\n  output [3:0] c;\r\n  output reg d;\r\nendmodule\r\n";

Rtl rtl_of(const Scratch& scratch, std::string_view source) {
  scratch.write("include/macros.svh", kMacros);
  scratch.write("core.sv", source);
  return {
      .root = scratch / "", .top = "core", .files = {"core.sv"}, .include_dirs = {"include"}, .defines = {"PRESENT"}};
}

TEST(TopModule, HasThePortsThatVerilatorFinds) {
  for (const std::string_view source : {kNewStyle, kOldStyle}) {
    const Scratch scratch;
    const Rtl rtl = rtl_of(scratch, source);
    scratch.must(verilator_command(rtl, false));
    const std::vector<PortDeclaration> expected = declared_ports(scratch.read("obj_dir/Vtop.h"));
    const TopModule top = read_top_module(rtl, rtl.root);
    ASSERT_GE(expected.size(), 4);
    EXPECT_EQ(top.ports.size(), expected.size());
    for (const PortDeclaration& declared : expected) {
      const TopModule::Port* port = top.find(declared.member);
      ASSERT_NE(port, nullptr) << declared.member;
      EXPECT_EQ(port->direction == TopModule::Port::Direction::input, declared.input) << port->name;
      EXPECT_EQ(port->one_bit, declared.width == 1) << port->name;
      EXPECT_EQ(port->array, port->name == "array");
    }
  }
}

TEST(TopModule, GivesEachNameOfAnExpressionItsPath) {
  const Scratch scratch;
  const Rtl rtl = rtl_of(scratch, kNewStyle);
  EXPECT_EQ(read_top_module(rtl, rtl.root)
                .from_outside("a.b[Shadowed].c == Busy && $signed(core.x) < 4'hf + p::Depth + int'(y)", "dut"),
            "dut.a.b[dut.Shadowed].c == p::Busy && $signed(dut.x) < 4'hf + p::Depth + int'(dut.y)");
}

TEST(TopModule, KnowsWhichPortsAndParametersAreEnumerations) {
  const Scratch scratch;
  const Rtl rtl = rtl_of(scratch, kNewStyle);
  EXPECT_THAT(read_top_module(rtl, rtl.root).enumerations, testing::ElementsAre(testing::Pair("state", "p::state_t")));
  write_files(testbench_files(load_target("ibex-max"), scratch / "tb"));
  EXPECT_THAT(scratch.read("tb/rvscout_wiring.svh"), HasSubstr(".RV32B(ibex_pkg::rv32b_e'(3))"));
}

TEST(TopModule, RefusesAMissingModuleAndEndlessMacros) {
  const Scratch scratch;
  const auto refusal_of = [&](std::string_view source) {
    return refusal([&] { read_top_module(rtl_of(scratch, source), scratch / ""); });
  };
  EXPECT_THAT(refusal_of("module other; endmodule"), HasSubstr("declares the module `core`"));
  EXPECT_THAT(refusal_of("`define A `A `A\n`A"), HasSubstr("core.sv: its macros or included files nest"));
  EXPECT_THAT(refusal_of("`define A(x) `A(x``x)\n`A(a)"), HasSubstr("add more than"));
  EXPECT_THAT(refusal_of("`include \"core.sv\""), HasSubstr("core.sv: its macros or included files nest"));
}

TEST(TopModule, ASourceThatIsCutOffIsReadOrRefused) {
  const Scratch scratch;
  std::size_t most = 0;
  for (std::size_t length = 0; length <= kNewStyle.size(); length += 7) {
    try {
      most = std::max(most, read_top_module(rtl_of(scratch, kNewStyle.substr(0, length)), scratch / "").ports.size());
    } catch (const InputError& error) {
      EXPECT_THAT(error.what(), HasSubstr("declares the module"));
    }
  }
  EXPECT_EQ(most, 11);
}

TEST(Wiring, ThatDoesNotSuitThePortsIsRefusedWithItsPlace) {
  const Scratch scratch;
  for (const auto& [change, cause] : {std::pair{"ports.clock = 'clk'", "no port `clk`. Did you mean `clk_i`?"},
                                      {"ports.tie.rvfi_valid = 1", "is an output of the core"},
                                      {"ports.tie.irq_timer_i = 2", "does not fit the 1 bits"},
                                      {"interrupts.timer = 'irq_timer_i[1]'", "has only 1 bit"}}) {
    const Target target = load_target(scratch.write("a.toml", std::string("extends = 'demo'\n") + change));
    EXPECT_THAT(refusal([&] { testbench_files(target, scratch / "tb"); }),
                testing::AllOf(HasSubstr("a.toml:2"), HasSubstr(cause)));
  }
  EXPECT_FALSE(fs::exists(scratch / "tb"));
}

}  // namespace
}  // namespace rvscout
