// The DPI and UVM examples, on a demo core whose planted bugs are chosen when it runs.
#include "support/planted.hpp"

namespace rvscout {
namespace {

class Example {
 public:
  explicit Example(const std::string& name) {
    plant(scratch, {});
    std::string core = replaced(scratch.read("rtl/demo_core.sv"), "input logic [31:0] bug_i,", "");
    core = replaced(core, "endmodule",
                    "logic [31:0] bug_i;\ninitial if (!$value$plusargs(\"bugs=%d\", bug_i)) bug_i = 0;\nendmodule");
    scratch.write("rtl/demo_core.sv", core);
    clean = scratch.must({"env", "RTL=rtl", "OUT=obj", std::string("RVSCOUT_LIB=") + BINARY_DIR,
                          fmt::format("{}/examples/{}/run.sh", SOURCE_DIR, name), "+programs=60"});
  }

  void expect_found(const std::string& name, const std::string& program) const {
    const std::vector<Bug> bugs = demo_bugs();
    const auto bug = std::ranges::find(bugs, name, &Bug::name);
    const Completed done =
        scratch.run({"obj/Vtestbench", "+programs=2000", fmt::format("+bugs={}", bit(bug - bugs.begin()))});
    EXPECT_NE(done.status, 0) << name;
    EXPECT_THAT(done.output, testing::AllOf(testing::ContainsRegex(bug->finding), testing::ContainsRegex(program)));
  }

  Scratch scratch;
  std::string clean;
};

// A simulator that is built without ASan cannot load a library that is built with it.
#ifndef __SANITIZE_ADDRESS__
TEST(DpiExample, PassesTheCleanCoreAndFindsPlantedBugs) {
  const Example example("dpi");
  EXPECT_THAT(example.clean, HasSubstr("60 programs: 60 passed, 0 failed"));
  EXPECT_THAT(example.clean, testing::ContainsRegex("both buses waited: [1-9]"));
  for (const char* bug :
       {"BusGetsOtherDataThanRvfiShows", "TimerIsNeverTaken", "BusErrorOnAStoreIsLost", "DivisionByZeroKeepsItsSign"}) {
    example.expect_found(bug, "failure.elf");
  }
  const Scratch& scratch = example.scratch;
  const Completed again = scratch.rvscout({"check", plant(scratch, {"DivisionByZeroKeepsItsSign"}), "failure.elf"});
  EXPECT_EQ(again.status, 1);
  EXPECT_THAT(again.output, HasSubstr("div: wrong rd_wdata"));
}

TEST(LongUvmExample, PassesTheCleanCoreAndFindsPlantedBugs) {
  if (std::getenv("UVM_HOME") == nullptr) GTEST_SKIP() << "UVM_HOME is not set";
  const std::string version = run_process({"verilator", "--version"}).output;
  if (version < "Verilator 5.052") GTEST_SKIP() << "UVM needs Verilator 5.052, and this is " << version;
  const Example example("uvm");
  EXPECT_THAT(example.clean, HasSubstr("60 programs: 60 passed, 0 failed"));
  for (const char* bug : {"BusGetsOtherDataThanRvfiShows", "DivisionByZeroKeepsItsSign"}) {
    example.expect_found(bug, "UVM_ERROR .*RVSCOUT.*failure-[0-9]+.elf");
  }
}
#endif

}  // namespace
}  // namespace rvscout
