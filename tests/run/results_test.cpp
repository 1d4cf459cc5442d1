// What a run says of itself: its witnesses, its insights, and whether its coverage is enough.
#include "run/loop/searcher.hpp"
#include "run/store/folder.hpp"
#include "support/run.hpp"

namespace rvscout {
namespace {

TEST(KeptPrograms, EachCoveredPointHasAFileThatHitsIt) {
  const Scratch scratch;
  ASSERT_EQ(Ran(scratch, {"run", "--programs", "30"}).status, 0);
  const Target target = load_target("demo");
  RunLoop loop(target, {.budget = {.programs = 30}});
  Searcher(loop, {"scout"}).run();
  const Tally& tally = loop.results().tally;
  const KeptListing kept = loop.results().kept.listing();
  std::vector<Job> files;
  for (const KeptListing::File& file : kept.files) files.emplace_back(scratch / ("out/" + file.path));
  std::vector<HitSet> hits;
  RunLoop(target, {}).check(files, [&](const Job&, const Outcome& outcome) {
    hits.push_back(outcome.packets.at(0).hits);
  });
  for (std::size_t point = 0; point < tally.points().size(); ++point) {
    const u32 file = kept.first_to_hit[point];
    ASSERT_EQ(file != KeptListing::kNone, tally.covered(point) && tally.counted(point));
    ASSERT_TRUE(file == KeptListing::kNone || hits.at(file).has(point)) << tally.points()[point].name;
  }
}

TEST(Insights, ShowPredictionsOnlyWhereThereAreSome) {
  const Target target = load_target("demo");
  const auto last_span = [&](const char* strategy, u64 programs) {
    RunLoop loop(target, {.budget = {.programs = programs}});
    Searcher(loop, {strategy}).run();
    EXPECT_EQ(loop.results().insights.spans().back().cycles, loop.results().totals.cycles);
    return loop.results().insights.spans().back();
  };
  EXPECT_TRUE(last_span("swarm", 3).accuracy.empty());
  const Accuracy cycles = last_span("scout", 132).accuracy.at("cycles of a sample");
  EXPECT_NEAR(cycles.mean_predicted() / cycles.mean_actual(), 1, 0.5);
}

TEST(Insights, StayBoundedAndLoseNothing) {
  Insights insights;
  const Draft draft{{}, {{{{.kind = Kind::loop}, {.kind = Kind::loop}, {.kind = Kind::call}, {.kind = Kind::pmp}}}}};
  for (u64 program = 1; program <= 1000; ++program) {
    const auto x = static_cast<float>(program);
    insights.add(draft, std::array{Prediction{"opposed", x, 5 - 2 * x}, Prediction{"flat", 3, x}}, program, 0);
  }
  ASSERT_EQ(insights.spans().size(), 63) << "of 16 programs";
  const Insight& second = insights.spans()[1];
  EXPECT_EQ(second.programs, 32);
  EXPECT_EQ(second.share(index_of(Kind::loop)), 0.5);
  EXPECT_EQ(second.accuracy.at("opposed").mean_predicted(), 24.5);
  EXPECT_NEAR(second.accuracy.at("opposed").correlation().value_or(0), -1, 1e-9);
  EXPECT_FALSE(second.accuracy.at("flat").correlation());
}

TEST(FailUnder, FailsOnlyBelowTheFloor) {
  const Scratch scratch;
  const Words run{"run", "--programs", "3"};
  const auto with = [&](Words command, const Words& floors) {
    for (const std::string& floor : floors) command.insert(command.end(), {"--fail-under", floor});
    return Ran(scratch, command);
  };
  const nlohmann::json code = with(run, {}).summary["coverage"]["code"];
  const double percent = 100 * code["covered"].get<double>() / code["total"].get<double>();
  EXPECT_EQ(with(run, {fmt::to_string(percent), "line=1%"}).status, 0);
  const Ran short_of_two = with(run, {fmt::to_string(percent + 0.001), "line=1", "Functional=99"});
  EXPECT_EQ(short_of_two.status, 1);
  EXPECT_THAT(short_of_two.output,
              testing::AllOf(HasSubstr("FAILED: code coverage is"), HasSubstr("FAILED: functional coverage is"),
                             Not(HasSubstr("FAILED: line"))));
  EXPECT_EQ(with({"check", "demo", scratch.link("a", "nop")}, {"90"}).status, 1);
  for (const char* bad : {"101", "most", "line=", "nan", "lines=5"}) EXPECT_EQ(with(run, {bad}).status, 2) << bad;
  EXPECT_TRUE(fs::exists(scratch / "out/junit.xml")) << "the earlier results are still there";
}

}  // namespace
}  // namespace rvscout
