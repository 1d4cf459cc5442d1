#include "search/paper/rlgru_lstm.hpp"

#include <cmath>

#include "design/target/target.hpp"
#include "support/support.hpp"

namespace rvscout {
namespace {

TEST(Huffman, GivesTheTextbookLengthsAndNoCodeBeginsAnother) {
  const auto codes = huffman_codes(std::array{45., 13., 12., 16., 9., 5., 0.});
  std::vector<std::size_t> lengths;
  for (const auto& code : codes) {
    lengths.push_back(code.size());
    const auto extends = [&](const auto& other) { return std::ranges::mismatch(code, other).in1 == code.end(); };
    EXPECT_TRUE(code.empty() || std::ranges::count_if(codes, extends) == 1);
  }
  EXPECT_THAT(lengths, testing::ElementsAre(1, 3, 3, 3, 4, 4, 0));
}

// A core whose coverage grows with the divisions in a program, and with nothing else.
struct Puzzle {
  static Outcome run(const Draft& draft) {
    Outcome outcome;
    std::size_t next = 0;
    for (const Packet& packet : draft.packets) {
      HitSet& hits = outcome.packets.emplace_back(PacketOutcome{1, HitSet(200)}).hits;
      for (const Item& item : packet.items) {
        if (item.is(Class::div)) hits.add(next++);
      }
    }
    return outcome;
  }
  static double divisions(const Draft& draft) {
    double count = 0;
    for (const PacketOutcome& packet : run(draft).packets) count += static_cast<double>(packet.hits.count());
    return count;
  }

  Target target = load_target("demo");
  Drafter drafter{target.profile, target.constraints};
  std::vector<Point> points = std::vector<Point>(200);
  Tally tally{points, {}};
  Surroundings surroundings{target.profile, drafter, tally};
};

TEST(RlGruLstm, RaisesTheWeightThatEarnsCoverage) {
  const Puzzle puzzle;
  for (const u64 seed : {1, 2, 3}) {
    RlGruLstm learner(puzzle.surroundings, seed);
    const auto baseline = make_strategy("random", puzzle.surroundings, seed);
    double learned = 0;
    double unguided = 0;
    for (int i = 0; i < 200; ++i) {
      const Draft draft = learner.propose();
      learner.observe(draft, Puzzle::run(draft));
      if (i < 150) continue;
      learned += Puzzle::divisions(draft);
      unguided += Puzzle::divisions(baseline->propose());
    }
    const Recipe recipe = learner.recipe();
    EXPECT_EQ(std::ranges::max(recipe.weights), recipe.weights[index_of(Class::div)]);
    EXPECT_GT(learned, 2 * unguided);
  }
}

TEST(RlGruLstm, PretrainsAndThenCopiesItsNetworkEveryTenUpdates) {
  const Puzzle puzzle;
  RlGruLstm learner(puzzle.surroundings, 1);
  std::vector<Draft> drafts;
  for (std::size_t i = 1; i <= RlGruLstm::kPretrainingPrograms + 25; ++i) {
    drafts.push_back(learner.propose());
    learner.observe(drafts.back(), Puzzle::run(drafts.back()));
    if (i < RlGruLstm::kPretrainingPrograms) continue;
    EXPECT_EQ(learner.networks_agree(), (i - RlGruLstm::kPretrainingPrograms) % 10 == 0) << i;
    if (i != RlGruLstm::kPretrainingPrograms) continue;
    double error = 0;
    double spread = 0;
    for (const Draft& draft : drafts) {
      error += std::abs(learner.predict(draft) - Puzzle::divisions(draft) / 2);
      spread += std::abs(Puzzle::divisions(draft) - Puzzle::divisions(drafts[(&draft - drafts.data() + 1) % i])) / 2;
    }
    EXPECT_LT(error, spread / 3);
  }
}

}  // namespace
}  // namespace rvscout
