// From a file's points to a run's: universes and baselines.
#include "base/rng.hpp"
#include "coverage/files_support.hpp"
#include "coverage/formats/baseline.hpp"

namespace rvscout {
namespace {

using testing::ElementsAre;
using testing::UnorderedElementsAre;

Reading reading_of(const std::string& text) { return parse_coverage(text, "f"); }

TEST(CoverageUniverse, MatchesVerilatorsPointsInAnyOrder) {
  const Universe universe(reading_of(dat_line("line", 1, "block", "TOP.t", 1) +
                                     dat_line("line", 2, "block", "TOP.t", 0) +
                                     dat_line("user", 3, "full", "TOP.t", 0)));
  const Reading next = reading_of(dat_line("user", 3, "full", "TOP.t", 4) + dat_line("line", 2, "block", "TOP.t", 1) +
                                  dat_line("line", 1, "block", "TOP.t", 0));
  EXPECT_THAT(names_of(universe.points(), universe.hits(next)), ElementsAre("line t block #2", "cover t full"));
  EXPECT_TRUE(universe.points()[2].is_functional());
  EXPECT_THAT(universe.disagreements(universe.hits(next), next), ElementsAre());
  EXPECT_THAT(universe.disagreements(HitSet(3), next),
              ElementsAre("line: rvscout counts 0 of 2, but f states 1 of 2", HasSubstr("user")));
}

TEST(CoverageUniverse, RefusesTotalsAloneAndAnotherDesign) {
  EXPECT_THAT(refusal([] { Universe(reading_of("name Block Covered\ntop 50.00% (1/2)\n")); }),
              HasSubstr("report -detail -all"));
  const Universe universe(reading_of(imc_holes({1}, 2)));
  EXPECT_THAT(refusal([&] { (void)universe.hits(reading_of(imc_holes({1}, 2, "other"))); }),
              HasSubstr("none of the points"));
}

TEST(CoverageUniverse, ListsOfHolesGiveExactTotalsAndNeverTooManyTogether) {
  constexpr unsigned kBlocks = 12;
  Rng rng(1);
  const auto draw = [&](std::set<unsigned>& covered) {
    std::vector<unsigned> holes;
    for (unsigned block = 0; block < kBlocks; ++block) {
      if (rng.below(4) == 0)
        covered.insert(block);
      else
        holes.push_back(block);
    }
    return reading_of(imc_holes(holes, kBlocks));
  };
  for (int round = 0; round < 100; ++round) {
    std::set<unsigned> in_first;
    const Reading first = draw(in_first);
    const Universe universe(first);
    std::set<unsigned> covered;
    HitSet all(kBlocks);
    for (int program = 0; program < 3; ++program) {
      const Reading reading = draw(covered);
      const HitSet hits = universe.hits(reading);
      ASSERT_EQ(hits.count(), reading.totals.at("block").covered);
      all.add(hits);
      ASSERT_LE(all.count(), covered.size());
    }
    all.add(universe.hits(first));
    covered.merge(in_first);
    ASSERT_EQ(all.count(), covered.size());
  }
}

TEST(CoverageUniverse, AnInstanceWithNoHolesMayBeLeftOut) {
  const Universe universe(reading_of(imc_holes({1}, 2) + imc_holes({0}, 3, "tb.lsu")));
  const Reading next = reading_of(imc_holes({1}, 2));
  EXPECT_EQ(universe.hits(next).count(), 4U);
  EXPECT_THAT(universe.disagreements(universe.hits(next), next), ElementsAre());
}

Words baseline(const std::string& ours, const std::string& theirs) {
  const Scratch scratch;
  const Universe universe(reading_of(ours));
  return names_of(universe.points(), read_baseline(scratch.write("theirs", theirs), universe.points()));
}

// The module of the fixtures, as Verilator has it.
std::string alu(const std::string& instance) {
  return dat_line("line", 10, "block", instance, 0, "10") + dat_line("branch", 11, "if", instance, 0, "11-12") +
         dat_line("branch", 11, "else", instance, 0, "14") + dat_line("line", 16, "elsif", instance, 0, "16") +
         dat_line("toggle", 2, "a[0]:1->0", instance, 0) + dat_line("toggle", 2, "a[1]:1->0", instance, 0) +
         dat_line("toggle", 2, "a[1]", instance, 0) + dat_line("toggle", 3, "op", instance, 0);
}

TEST(CoverageBaseline, MatchesOtherToolsByLineAndBySignal) {
  const std::string ours = alu("TOP.core.alu") + alu("TOP.core.spare");
  EXPECT_THAT(baseline(ours, fixture("urg.txt")),
              ElementsAre("branch core.alu if", "toggle core.alu.a[0]:1->0", "toggle core.alu.a[1]"));
  EXPECT_THAT(baseline(ours, fixture("imc_all.txt")), ElementsAre("branch core.alu if", "toggle core.alu.a[0]:1->0"));
  EXPECT_THAT(baseline(ours, fixture("questa.txt")), ElementsAre("branch core.alu if", "toggle core.alu.a[1]"));
}

TEST(CoverageBaseline, ALineProvesOnlyAPointThatHasItAlone) {
  const auto lcov = [](const std::string& lines) { return "SF:/elsewhere/alu.sv\n" + lines + "end_of_record\n"; };
  EXPECT_THAT(baseline(alu("core.alu"), lcov("DA:11,5\nDA:12,0\nDA:14,5\nDA:16,5\n")),
              ElementsAre("branch core.alu else"));
  EXPECT_THAT(refusal([&] { baseline(alu("core.a") + alu("core.b"), lcov("DA:14,5\n")); }),
              HasSubstr("none of this core's points"));
}

TEST(CoverageBaseline, CreditsTheInstanceThatFitsBest) {
  const std::string ours = dat_line("line", 1, "block", "core.x", 0) + dat_line("line", 1, "block", "core.b.x", 0);
  EXPECT_THAT(baseline(ours, dat_line("line", 1, "block", "tb.dut.b.x", 1)), ElementsAre("line core.b.x block"));
  EXPECT_EQ(baseline(ours, dat_line("line", 1, "block", "tb.*", 1)).size(), 2U);
  EXPECT_EQ(baseline(dat_line("line", 1, "block", "tb.dut.x", 0), dat_line("line", 1, "block", "soc.cpu.x", 1)).size(),
            1U);
}

TEST(CoverageBaseline, AToggleOfImcNeedsBothDirections) {
  const std::string ours = fixture("imc_all.txt");
  EXPECT_THAT(baseline(ours, fixture("urg.txt")), ElementsAre("toggle tb.dut.alu.a[0]"));
  EXPECT_THAT(baseline(ours, dat_line("toggle", 2, "op", "top.dut.alu", 9)), ElementsAre());
}

TEST(CoverageBaseline, OfTheSameToolGivesItsOwnHits) {
  for (const std::string& text :
       {fixture("imc_all.txt"), fixture("urg.txt"), fixture("questa.txt"), imc_holes({1, 3}, 5)}) {
    const Universe universe(reading_of(text));
    EXPECT_EQ(baseline(text, text), names_of(universe.points(), universe.hits(reading_of(text))));
  }
  EXPECT_THAT(baseline(imc_holes({0, 1}, 4), imc_holes({1, 2}, 4)),
              UnorderedElementsAre("block tb.alu number 0", "block tb.alu (unlisted 1)"));
}

TEST(CoverageBaseline, RefusesWhatProvesNothing) {
  EXPECT_THAT(refusal([] { baseline(alu("core.alu"), "name Block Covered\ntop 50.00% (1/2)\n"); }),
              HasSubstr("only totals"));
  EXPECT_THAT(refusal([] { baseline(alu("core.alu"), imc_holes({2}, 9)); }), HasSubstr("lists only holes"));
}

}  // namespace
}  // namespace rvscout
