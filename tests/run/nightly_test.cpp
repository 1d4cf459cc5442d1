// Going on from an earlier run or another regression, and knowing when to stop.
#include "run/store/store.hpp"
#include "support/planted.hpp"
#include "support/run.hpp"

namespace rvscout {
namespace {

u64 code_of(const Ran& ran) { return ran.summary["coverage"]["code"]["covered"]; }

TEST(From, RegainsTheCoverageOnEditedRtl) {
  const Scratch scratch;
  const Ran first(scratch, {"run", "--cycles", "1000000"}, "first");
  const std::string edited = plant(scratch, {});
  const Ran second(scratch, {"run", edited, "--from", "first", "--cycles", "100000"}, "second");
  EXPECT_EQ(second.status, 0) << second.output;
  EXPECT_GE(code_of(second), code_of(first));
  EXPECT_EQ(Ran(scratch, {"run", "--from", "first", "--programs", "1"}, "first").status, 2);
  EXPECT_TRUE(fs::exists(scratch / "first/run.db"));
}

TEST(From, CarriesTheModelOver) {
  const Scratch scratch;
  ASSERT_EQ(Ran(scratch, {"run", "--programs", "60"}, "first").status, 0);
  ASSERT_EQ(Ran(scratch, {"run", "--from", "first", "--programs", "1", "--seed", "9"}, "second").status, 0);
  const SavedModel first = read_store(scratch / "first").model;
  const SavedModel second = read_store(scratch / "second").model;
  EXPECT_EQ(second.lists, first.lists);
  EXPECT_THAT(first.list("ops"), testing::Contains("addi"));
  for (const char* part : {"network", "costs", "trait families", "trait sorts", "trait members", "trait details"}) {
    EXPECT_EQ(second.parts.at(part), first.parts.at(part)) << part;
  }
}

TEST(From, LeavesOutProgramsThatTheTargetNoLongerAllows) {
  const Scratch scratch;
  ASSERT_EQ(Ran(scratch, {"run", "--programs", "40"}, "first").status, 0);
  const Ran ran(scratch, {"run", scratch.write("a.toml", "extends = 'demo'\ngenerator.ban = ['mul']"), "--from",
                          "first", "--programs", "60"});
  EXPECT_EQ(ran.status, 0) << ran.output;
  EXPECT_THAT(ran.output, HasSubstr("that the target no longer allows"));
  EXPECT_THAT(scratch.read("out/holes.txt"), HasSubstr("operands mul rs1=positive rs2=positive\n"));
  EXPECT_EQ(Ran(scratch, {"run", "picorv32", "--from", "first", "--programs", "20"}).status, 0);
}

TEST(From, RefusesADamagedStore) {
  const Scratch scratch;
  scratch.write("first/run.db", "not a database, though long enough to be taken for one");
  const Ran ran(scratch, {"run", "--from", "first"});
  EXPECT_EQ(ran.status, 2);
  EXPECT_THAT(ran.output, HasSubstr("first/run.db: cannot read"));
}

// The user's own testbench, built by Verilator's defaults around the core.
TEST(Baseline, TakesAStockFileFromAnotherTestbench) {
  const Scratch scratch;
  scratch.write("tb.sv",
                "module tb(input clk, rst); demo_core dut(.clk_i(clk), .rst_ni(rst), .instr_gnt_i(1), "
                ".irq_timer_i(clk)); endmodule");
  scratch.write("main.cpp", R"(#include "Vtb.h"
    #include "verilated_cov.h"
    int main() {
      Vtb top;
      for (int i = 0; i < 40; ++i) top.clk = i % 2, top.rst = i > 3, top.eval();
      Verilated::threadContextp()->coveragep()->write("theirs.dat");
    })");
  const std::string rtl = SOURCE_DIR "/rtl";
  scratch.must({"verilator", "--cc", "--exe", "--build", "--coverage", "-Wno-fatal", "-MAKEFLAGS",
                "CXX=g++ LINK=g++ AR=ar OPT_FAST=-O0 OPT_GLOBAL=-O0", "-I" + rtl, "--top-module", "tb",
                rtl + "/demo_pkg.sv", "tb.sv", "main.cpp"});
  scratch.must({"obj_dir/Vtb"});
  const Words command{"check", "demo", scratch.link("a", "nop"), "--baseline", "theirs.dat"};
  const Ran ran(scratch, command);
  ASSERT_EQ(ran.status, 0) << ran.output;
  EXPECT_GT(ran.summary["baseline_points"], 50);
  EXPECT_THAT(scratch.read("out/holes.txt"),
              testing::AllOf(Not(HasSubstr("demo_core.irq_timer_i")), HasSubstr("demo_core.irq_external_i")));

  const std::string clean = scratch.read("theirs.dat");
  std::string windows = "\xef\xbb\xbf";
  for (const char letter : clean) windows += letter == '\n' ? "\r\n" : std::string(1, letter);
  scratch.write("theirs.dat", windows);
  EXPECT_EQ(Ran(scratch, command).summary["baseline_points"], ran.summary["baseline_points"]);
  scratch.write("theirs.dat", clean.substr(0, 60));
  EXPECT_THAT(Ran(scratch, command).output, HasSubstr("theirs.dat:2: expected a point"));
  scratch.write("theirs.dat", "# SystemC::Coverage-3\n");
  EXPECT_THAT(Ran(scratch, command).output, HasSubstr("none of this core's points"));
}

TEST(Run, WithNoBudgetStopsWhenLittleIsLeft) {
  const Scratch scratch;
  const Ran ran(scratch, {"run", "picorv32"});
  EXPECT_EQ(ran.status, 0);
  EXPECT_THAT(ran.output, HasSubstr("Stopped, as little is left to find"));
  const Ran longer(scratch, {"run", "picorv32", "--cycles", std::to_string(2 * ran.summary["cycles"].get<u64>())});
  const auto functional = [](const Ran& each) { return each.summary["coverage"]["functional"]["covered"].get<u64>(); };
  EXPECT_LE(code_of(longer) + functional(longer), code_of(ran) + functional(ran) + 10);
  EXPECT_THAT(Ran(scratch, {"run", "picorv32", "--programs", "20"}).output, HasSubstr("running longer may add more"));
}

}  // namespace
}  // namespace rvscout
