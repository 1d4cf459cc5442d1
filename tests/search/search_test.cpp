// Puzzles that only a strategy that learns can solve quickly.
#include "design/target/target.hpp"
#include "search/scout/forecaster.hpp"
#include "support/run.hpp"

namespace rvscout {
namespace {

// Each point stands for one CSR instruction on one CSR. Every item takes a cycle.
struct Puzzle {
  Outcome run(const Draft& draft, bool whole) {
    Outcome outcome;
    for (const Packet& packet : draft.packets) {
      if (!whole || outcome.packets.empty()) outcome.packets.push_back({0, HitSet(points.size())});
      PacketOutcome& result = outcome.packets.back();
      result.cycles += 3 * packet.items.size();
      for (const Item& item : packet.items) {
        if (item.is(Class::csr) && !item.has(Knob::alias))
          result.hits.add(6 * target.profile.csr_index(item.subject) + item.op % 6);
      }
    }
    for (const PacketOutcome& packet : outcome.packets) tally.add(packet.hits);
    return outcome;
  }

  Target target = load_target("demo");
  Drafter drafter{target.profile, target.constraints};
  std::vector<Point> points = std::vector<Point>(6 * target.profile.csrs().size());
  Tally tally{points, {}};
};

u64 covered(const std::string& name, int programs, bool whole = false) {
  u64 total = 0;
  for (const u64 seed : {1, 2, 3}) {
    Puzzle puzzle;
    const auto strategy = make_strategy(name, {puzzle.target.profile, puzzle.drafter, puzzle.tally}, seed);
    for (int i = 0; i < programs; ++i) {
      const Draft draft = strategy->propose();
      strategy->observe(draft, puzzle.run(draft, whole));
    }
    total += puzzle.tally.code().covered;
  }
  return total;
}

TEST(Search, EveryComparatorBeatsSwarm) {
  const u64 unguided = covered("swarm", 60);
  for (const char* name : {"ga", "svm", "rnn", "gru-lstm", "linear"})
    EXPECT_GT(covered(name, 60), unguided * 4 / 3) << name;
}

TEST(Search, ScoutNeedsATenthOfSwarmsPrograms) {
  const u64 unguided = covered("swarm", 300);
  EXPECT_GT(covered("scout", 30), unguided);
  EXPECT_GT(covered("scout", 30, true), unguided);
}

TEST(Search, EveryStrategyGoesOnFromItsState) {
  for (const std::string& name : strategy_names()) {
    const auto drafts = [&](bool restarts) {
      constexpr int kWindow = 4;
      Puzzle puzzle;
      const Surroundings surroundings{puzzle.target.profile, puzzle.drafter, puzzle.tally};
      auto strategy = make_strategy(name, surroundings, 1);
      std::vector<Draft> all;
      while (all.size() < 56) {
        all.push_back(strategy->propose());
        if (std::ssize(all) >= kWindow) strategy->observe(all.end()[-kWindow], puzzle.run(all.end()[-kWindow], false));
        if (!restarts || all.size() % 13 != 0) continue;
        std::string state = strategy->state();
        strategy = make_strategy(name, surroundings, 1);
        strategy->restore(std::move(state));
      }
      return std::pair(all, strategy->save());
    };
    EXPECT_TRUE(drafts(true) == drafts(false)) << name;
  }
}

TEST(Rarity, ASampleLosesItsWorthAsOthersRepeatIt) {
  const std::vector<Point> points(10);
  Tally tally(points, {{"", "", {8}}});
  PacketOutcome sample{1, HitSet(10)};
  sample.hits.add(9);
  tally.add_baseline(sample.hits);
  Rarity rarity(tally);
  for (const int point : {0, 1, 2, 3, 8}) sample.hits.add(point);
  const u64 first = rarity.add(sample);
  EXPECT_EQ(rarity.mass(first), (Mass{2, 0})) << "the root of four points, as two do not count";
  rarity.add(sample);
  EXPECT_THAT(rarity.devalued(), testing::Contains(first));
  EXPECT_LT(rarity.mass(first)[0], 1);
  for (int i = 0; i < 2; ++i) rarity.add(sample);
  EXPECT_EQ(rarity.mass(first), Mass{});
}

// A packet hits a new point only if the one before it was all mode changes.
TEST(Forecaster, ValuesAPacketForWhatItSetsUp) {
  Puzzle puzzle;
  const std::vector<Point> points(4000);
  const Tally tally(points, {});
  Rarity rarity(tally);
  Rng rng(1);
  const Fingerprinter fingerprinter(puzzle.target.profile.set(), puzzle.drafter);
  Forecaster forecaster(fingerprinter, tally, rarity, {}, rng);
  const std::array<Packet, 2> kinds{Packet{std::vector<Item>(16, {.kind = Kind::loop})},
                                    Packet{std::vector<Item>(16, {.kind = Kind::mode})}};
  const std::array summaries{summarise({}, kinds[0], false), summarise({}, kinds[1], false)};
  for (std::size_t program = 0, next = 0; program < 200; ++program) {
    std::vector<Packet> packets;
    std::vector<Summary> seen;
    std::vector<PacketOutcome> results(8, {1, HitSet(points.size())});
    std::vector<Forecaster::Step> steps;
    for (PacketOutcome& result : results) {
      if (!packets.empty() && packets.back() == kinds[1]) result.hits.add(next++);
      const u64 which = rng.below(2);
      packets.push_back(kinds[which]);
      seen.push_back(summaries[which]);
      steps.push_back({rarity.add(result), 1, &result.hits});
    }
    forecaster.observe(packets, seen, steps);
    forecaster.train(rng);
  }
  const auto forecasts = forecaster.forecast(kinds, summaries);
  EXPECT_GT(forecasts[1].value - forecasts[0].value, 0.7);
}

TEST(Search, ScoutMakesProgramsOfTheLengthThatIsAskedFor) {
  const Scratch scratch;
  const Ran ran(scratch, {"run", "--whole-programs", "--program-cycles", "4000", "--programs", "200"});
  EXPECT_NEAR(ran.summary["cycles"].get<double>() / 200, 4000, 600);
}

TEST(Search, ScoutLeavesFewerHolesOnACoreThanSwarmDoesInFiveTimesTheCycles) {
  const Scratch scratch;
  for (const char* seed : {"1", "2", "3"}) {
    const Ran swarm(scratch, {"run", "--strategy", "swarm", "--seed", seed, "--cycles", "750000"});
    const Ran scout(scratch, {"run", "--seed", seed, "--cycles", "150000"});
    for (const char* kind : {"code", "functional"}) {
      EXPECT_GE(scout.summary["coverage"][kind]["covered"], swarm.summary["coverage"][kind]["covered"]) << kind;
    }
  }
}

}  // namespace
}  // namespace rvscout
