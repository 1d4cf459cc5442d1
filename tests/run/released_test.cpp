// What version 0.1.0 wrote still opens. The expected counts are those that it gave itself.
#include "support/run.hpp"

namespace rvscout {
namespace {

class Released : public testing::Test {
 protected:
  void SetUp() override {
    fs::copy(SOURCE_DIR "/tests/run/released", scratch / "", fs::copy_options::recursive);
    scratch.must({"xz", "--decompress", "run/run.db.xz", "run/report.json.xz"});
  }
  Scratch scratch;
};

TEST_F(Released, ARunFeedsAnotherAndGivesItsSuiteAndItsReport) {
  const auto old = nlohmann::json::parse(scratch.read("run/summary.json"));
  const Ran replayed(scratch, {"run", "--from", "run", "--programs", "3"});
  EXPECT_EQ(replayed.summary["cycles"], old["cycles"]);
  EXPECT_EQ(replayed.summary["coverage"]["code"], old["coverage"]["code"]);
  EXPECT_EQ(Ran(scratch, {"run", "--from", "run", "--programs", "20"}).status, 0) << "its model goes on";
  EXPECT_THAT(scratch.must({rvscout_path(), "suite", "run"}), HasSubstr("Wrote 3 programs"));
  scratch.must({rvscout_path(), "report", "run"});
  EXPECT_THAT(scratch.read("run/report.html"), HasSubstr(old["covered_digest"].get<std::string>()));
  EXPECT_THAT(scratch.rvscout({"run", "--resume", "--out", "run"}).output, HasSubstr("--from run"));
}

TEST_F(Released, AFindingReplays) {
  const Completed done = scratch.rvscout({"replay", "finding"});
  EXPECT_EQ(done.status, 1);
  EXPECT_THAT(done.output, HasSubstr("Still fails: mismatch: access to mtval: wrong rd_wdata"));
}

TEST_F(Released, ASuiteTakesTheSameCycles) {
  const Ran ran(scratch, {"check", "demo", "suite"});
  EXPECT_EQ(ran.status, 0);
  EXPECT_EQ(ran.summary["cycles"], 3007);
}

TEST_F(Released, AScheduleStillRaisesTheNmiOnATargetFile) {
  const Ran ran(scratch, {"check", "ibex.toml", "nmi.elf"});
  EXPECT_EQ(ran.status, 0);
  EXPECT_EQ(ran.summary["cycles"], 638);
  EXPECT_EQ(ran.summary["instructions"], 189);
  EXPECT_EQ(scratch.must({"grep", "-c", "^interrupt nmi ", "out/holes.txt"}), "27\n") << "one of its 28 bins is hit";
}

}  // namespace
}  // namespace rvscout
