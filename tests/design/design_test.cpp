// The elaborated design, and what the portable testbench does with and without it.
#include "design/netlist/dump.hpp"
#include "sim/external/portable.hpp"
#include "sim/external/top_ports.hpp"
#include "support/support.hpp"

namespace rvscout {
namespace {

using testing::ElementsAre;
using testing::Pair;

const Rtl tiny{.root = SOURCE_DIR "/tests/design/dumps", .top = "top", .files = {"top.sv"}};

std::shared_ptr<const Design> design_of(const Rtl& rtl) {
  const Elaboration elaboration = elaborate_if_possible(rtl, obtain_sources(rtl));
  if (!elaboration.design) throw ToolError("{}", elaboration.problem);
  return elaboration.design;
}

TEST(Design, HasInstancesPortsTypesAndPlaces) {
  const auto design = design_of(tiny);
  Words paths;
  for (const Design::Instance& instance : design->instances) paths.push_back(instance.path);
  EXPECT_THAT(paths, ElementsAre("top", "top.b", "top.c", "top.lane[0].a", "top.lane[1].a"));
  EXPECT_EQ(design->instance_at("top.lane[1].a.in"), 4);
  EXPECT_EQ(design->instance_at("top.lane[1]"), 0);
  EXPECT_EQ(design->types[design->modules[design->instances[4].module].nets[0].type].width, 2);
  EXPECT_EQ(design->types[design->find_port("pair")->type].width, 5);
  EXPECT_EQ(design->types[design->find_port("y")->type].right, 4);
  EXPECT_EQ(design->types[design->find_port("array")->type].kind, Design::Type::Kind::unpacked_array);
  EXPECT_EQ(design->find_port("y")->place.line, 10);
  EXPECT_EQ(design->find_port("copy"), nullptr);
}

TEST(Design, IsTheSameFromBothFormsOfTheDump) {
  const auto ours = design_of(tiny);
  const Design theirs = read_json_dump(read_file(tiny.root / "top.tree.json"), read_file(tiny.root / "top.meta.json"));
  ASSERT_EQ(ours->modules.size(), theirs.modules.size());
  EXPECT_TRUE(ours->types == theirs.types);
  EXPECT_TRUE(ours->top().parameters == theirs.top().parameters);
  EXPECT_TRUE(ours->top().nets == theirs.top().nets);
  EXPECT_TRUE(ours->top().assignments == theirs.top().assignments);
  EXPECT_TRUE(ours->top().branches == theirs.top().branches);
  EXPECT_TRUE(ours->top().cells == theirs.top().cells);
  EXPECT_EQ(ours->top().counted_lines, theirs.top().counted_lines);
  EXPECT_TRUE(*ours == theirs);
  EXPECT_THROW(read_json_dump("{}", "{}"), ToolError);
  EXPECT_THROW(read_xml_dump("<verilator_xml>"), ToolError);
}

TEST(Design, FollowsAnEditOfAnIncludedFileAndKnowsItsTraceLines) {
  const Scratch scratch;
  const Rtl rtl{.root = scratch / "", .top = "top", .files = {"a.sv"}, .defines = {"RVFI"}};
  scratch.write("a.sv", "`include \"w.svh\"\nmodule top(input [`W:1] a);\n`ifdef RVFI\nwire b;\n`endif\nendmodule\n");
  for (const unsigned width : {3, 4, 3}) {
    scratch.write("w.svh", fmt::format("`define W {}\n", width));
    EXPECT_EQ(TopPorts(*design_of(rtl)).all().at(0).width, width);
  }
  EXPECT_THAT(elaborate_if_possible(rtl, rtl.root).trace_lines, ElementsAre(Pair("a.sv", ElementsAre(4))));

  scratch.write("w.svh", "`define W unknown_name\n");
  const Elaboration refused = elaborate_if_possible(rtl, rtl.root);
  EXPECT_THAT(loss_notice(refused), HasSubstr("Verilator refuses the RTL (%Error: a.sv:2"));
  EXPECT_THAT(refused.trace_lines, ElementsAre(Pair("a.sv", ElementsAre(4))));
}

TEST(TopPorts, GiveEachNameOfAnExpressionItsPathAndKnowEnumerations) {
  const auto design = design_of(tiny);
  const TopPorts top(*design);
  EXPECT_EQ(top.from_outside("a.b[Off].c == Busy && $signed(top.x) < 4'hf + p::Depth + int'(y)", "dut"),
            "dut.a.b[dut.Off].c == p::Busy && $signed(dut.x) < 4'hf + p::Depth + int'(dut.y)");
  EXPECT_EQ(top.enumeration_of("state"), "p::state_t");
  EXPECT_EQ(top.enumeration_of("Start"), "p::state_t");
  EXPECT_EQ(top.enumeration_of("pair"), "");
}

TEST(Design, IsNotNeededToWriteATestbench) {
  const Scratch scratch;
  const std::string output = scratch.must({"env", "PATH=/absent", rvscout_path(), "testbench", "demo", "--out", "tb"});
  EXPECT_THAT(output, HasSubstr("goes by the target file alone"));
  EXPECT_THAT(scratch.read("tb/files.f"), HasSubstr("rvscout_pull.sv"));
  EXPECT_THAT(scratch.read("tb/rvscout_wiring.svh"), HasSubstr("dut.rvfi_insn"));
}

TEST(Wiring, ThatDoesNotSuitThePortsIsRefusedWithItsPlace) {
  const Scratch scratch;
  for (const auto& [change, cause] : {std::pair{"ports.clock = 'clk'", "no port `clk`. Did you mean `clk_i`?"},
                                      {"ports.tie.rvfi_valid = 1", "is an output of the core"},
                                      {"ports.tie.irq_timer_i = 2", "does not fit the 1 bits"},
                                      {"interrupts.timer = 'irq_timer_i[1]'", "has only 1 bit"}}) {
    const Target target = load_target(scratch.write("a.toml", std::string("extends = 'demo'\n") + change));
    EXPECT_THAT(refusal([&] { testbench_files(target, design_of(target.rtl).get(), scratch / "tb"); }),
                testing::AllOf(HasSubstr("a.toml:2"), HasSubstr(cause)));
  }
  EXPECT_FALSE(fs::exists(scratch / "tb"));
}

}  // namespace
}  // namespace rvscout
