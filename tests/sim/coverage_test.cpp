// Our reading of the model's memory, against Verilator's own files and tool.
#include <map>
#include <regex>

#include "base/text.hpp"
#include "gen/generator.hpp"
#include "sim/verilator/fast/rewrite.hpp"
#include "sim/verilator/testbench.hpp"
#include "stock_model.hpp"
#include "support/support.hpp"

namespace rvscout {
namespace {

using Counts = std::map<std::string, u64>;

struct Simulated {
  Simulated(const Target& target, bool exact, int programs) {
    const Built built = build_model(target.rtl, exact ? Flavour::exact : Flavour::fast);
    EXPECT_EQ(built.slow_because, "");
    Model model(built);
    model.record_to(&recording);
    Testbench testbench(target, model, {exact});
    points = testbench.points();
    Generator generator(target.profile, target.constraints);
    Rng rng(12);
    for (int i = 0; i < programs; ++i) {
      outcomes.push_back(
          testbench.run(generator.bind(generator.drafter().program([&] { return Recipe::swarm(rng); }, rng)), true));
      EXPECT_FALSE(outcomes.back().failure);
    }
  }

  std::vector<Point> points;
  std::vector<Outcome> outcomes;
  Recording recording;
};

// Newer versions repeat the kind in a field of its own.
Counts read_counts(const std::string& text) {
  const std::regex kind("\1t\2[a-z_]*");
  Counts counts;
  for (const std::string_view line : split(text, "\n")) {
    const std::size_t end = line.rfind("' ");
    if (!line.starts_with("C '")) continue;
    counts[std::regex_replace(std::string(line.substr(3, end - 3)), kind, "")] =
        parse_integer(line.substr(end + 2)).value();
  }
  return counts;
}

// Verilator 5.052 also credits a change of bit n to bits n + 32, n + 64 and so on of a wide signal.
bool may_be_overcounted(const Point& point) {
  std::smatch match;
  return std::regex_search(point.name, match, std::regex(R"(\[(\d+)\]:[01]->[01]$)")) && std::stoi(match[1]) >= 32;
}

class Cores : public testing::TestWithParam<std::string> {};
INSTANTIATE_TEST_SUITE_P(Coverage, Cores, testing::Values("demo", "picorv32"), name_of);
INSTANTIATE_TEST_SUITE_P(LongCoverage, Cores, testing::Values("ibex"), name_of);

TEST_P(Cores, ExactCountsEqualVerilatorCoverages) {
  constexpr int kPrograms = 6;
  const Target target = load_target(GetParam());
  const Simulated ours(target, true, kPrograms);
  const Scratch scratch;
  EXPECT_GT(StockModel(target.rtl, true, scratch / "").replay(ours.recording, true), 0);
  Words merge{"verilator_coverage", "--write", "all.dat"};
  for (int i = 0; i < kPrograms; ++i) merge.push_back(fmt::format("{}.dat", i));
  scratch.must(merge);
  const Counts theirs = read_counts(scratch.read("all.dat"));

  ASSERT_EQ(theirs.size(), ours.outcomes[0].counts.size());
  int initial = 0;
  for (std::size_t point = 0; point < theirs.size(); ++point) {
    u64 count = 0;
    for (const Outcome& outcome : ours.outcomes) count += outcome.counts[point];
    const Point& named = ours.points[point];
    ASSERT_TRUE(theirs.contains(named.key)) << named.name;
    // We keep the hits of `initial` blocks, which the stock model drops with the rest of power-on.
    if (named.kind != "toggle" && theirs.at(named.key) == 0 && count != 0 && count % kPrograms == 0) {
      ++initial;
    } else {
      ASSERT_EQ(count, theirs.at(named.key)) << named.name;
    }
  }
  fmt::print("{} points equal, {} in initial blocks\n", theirs.size() - initial, initial);
  EXPECT_LE(initial, theirs.size() / 100);
}

class FastPath : public Cores {};
INSTANTIATE_TEST_SUITE_P(Coverage, FastPath, testing::Values("demo", "picorv32"), name_of);
INSTANTIATE_TEST_SUITE_P(LongCoverage, FastPath, testing::Values("ibex", "ibex-max", "cv32e40p", "vexriscv", "serv"),
                         name_of);

TEST(Coverage, AnUnknownVerilatorKeepsItsOwnCounters) {
  const Scratch scratch;
  for (const char* version : {"Verilator 5.054 2026-11-01", "Verilator 4.228", "Verilator"}) {
    EXPECT_THAT(fast::rewrite_model(scratch / "", version), testing::Optional(HasSubstr("tested with Verilator")));
  }
}

TEST(Coverage, CodeThatIsNotUnderstoodIsLeftAlone) {
  const Scratch scratch;
  const std::string source = "void f(Vtop___024root* vlSelf) {\n    vlSymsp->__Vcoverage[3] += 2;\n}\n";
  scratch.write("Vtop___024root.h", "\nclass Vtop___024root {\n    // INTERNAL VARIABLES\n};\n");
  scratch.write("Vtop__Syms.h", "uint32_t __Vcoverage[4];\n");
  scratch.write("Vtop___024root__0.cpp", source);
  EXPECT_THAT(fast::rewrite_model(scratch / "", "Verilator 5.020"),
              testing::Optional(HasSubstr("__0.cpp, statement 2")));
  EXPECT_EQ(scratch.read("Vtop___024root__0.cpp"), source);
}

TEST_P(FastPath, HitsTheSamePointsInEveryPacket) {
  const Target target = load_target(GetParam());
  const Simulated exact(target, true, 40);
  const Simulated fast(target, false, 40);
  ASSERT_EQ(exact.points.size(), fast.points.size());
  for (std::size_t program = 0; program < exact.outcomes.size(); ++program) {
    for (std::size_t packet = 0; packet < Drafter::kProgramPackets; ++packet) {
      const HitSet& wanted = exact.outcomes[program].packets[packet].hits;
      HitSet differing = fast.outcomes[program].packets[packet].hits;
      ASSERT_GT(wanted.count(), 0);
      for (std::size_t i = 0; i < wanted.words.size(); ++i) differing.words[i] ^= wanted.words[i];
      differing.for_each([&](std::size_t point) {
        ASSERT_TRUE(wanted.has(point) && may_be_overcounted(exact.points[point])) << exact.points[point].name;
      });
      if (HasFailure()) return;
    }
  }
}

TEST_P(Cores, OneProgramNeverAffectsTheNext) {
  const Target target = load_target(GetParam());
  Model model(build_model(target.rtl, Flavour::fast));
  Testbench testbench(target, model, {});
  Generator generator(target.profile, target.constraints);
  std::map<u64, Outcome> first;
  for (const u64 seed : {1, 2, 3, 4, 4, 2, 1, 3}) {
    const Outcome outcome = testbench.run(generator.generate(Rng(seed), 200), false);
    const Outcome& before = first.try_emplace(seed, outcome).first->second;
    EXPECT_EQ(outcome.cycles, before.cycles);
    EXPECT_TRUE(outcome.packets[0].hits == before.packets[0].hits) << seed;
  }
}

}  // namespace
}  // namespace rvscout
