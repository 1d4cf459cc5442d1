#include <numeric>
#include <pugixml.hpp>

#include "run/study/series.hpp"
#include "support/run.hpp"

namespace rvscout {
namespace {

// From the binomial tables: the ranks that hold the median with at least 90% confidence.
TEST(Study, IntervalsHaveTheTextbookRanks) {
  for (const auto& [count, rank] : {std::pair{1, 1}, {5, 1}, {7, 1}, {8, 2}, {10, 2}, {11, 3}, {20, 6}}) {
    std::vector<double> samples(count);
    std::iota(samples.rbegin(), samples.rend(), 1);
    const Estimate result = estimate(samples);
    EXPECT_EQ(result.median, (count + 1) / 2.0);
    EXPECT_EQ(result.low, rank) << count;
    EXPECT_EQ(result.high, count + 1 - rank) << count;
  }
}

TEST(Study, ARunThatNeverReachesTheGoalCountsAsSlowest) {
  const auto run = [](u64 cycles, u64 code) { return StudyRun{.curve = {{.cycles = cycles, .code = code}}}; };
  const Series series{"", {run(10, 5), run(20, 7), run(40, 8), run(80, 9)}};
  EXPECT_EQ(series.goal(kMetrics[0]), 7);
  EXPECT_EQ(series.cost_of(kMetrics[0], 7, kMeasures[0]).median, 60);
  EXPECT_EQ(series.cost_of(kMetrics[0], 8, kMeasures[0]).median, kNever);
}

TEST(Study, ReportsTheRunsThatRunWouldMakeAndKeepsThem) {
  const Scratch scratch;
  const std::string target = scratch.write("=a<b.toml", "extends = 'demo'");
  const Words command{"study",        target, "--strategies", "scout,swarm:2", "--seeds", "3",
                      "--first-seed", "7",    "--cycles",     "60000"};
  const Completed done = scratch.rvscout(command);
  ASSERT_EQ(done.status, 0) << done.output;
  const std::string curves = scratch.read("study/curves.csv");
  const Ran ran(scratch, {"run", "--strategy", "swarm", "--seed", "8", "--cycles", "60000"});
  EXPECT_THAT(curves, HasSubstr(fmt::format("\n\"'=a<b\",swarm,8,{},{},", ran.summary["programs"].dump(),
                                            ran.summary["cycles"].dump())));
  EXPECT_THAT(curves, testing::AllOf(HasSubstr("scout,9,"), Not(HasSubstr("swarm,9,"))));
  EXPECT_THAT(scratch.read("study/study.md"), HasSubstr("## =a\\<b"));
  pugi::xml_document plot;
  ASSERT_TRUE(plot.load_file((scratch / "study/=a<b.svg").c_str()));
  EXPECT_EQ(plot.select_nodes("//polygon").size(), 4);
  ASSERT_EQ(scratch.rvscout(command).status, 0);
  EXPECT_EQ(scratch.read("study/curves.csv"), curves) << "even the seconds are the same";
}

}  // namespace
}  // namespace rvscout
