// The readers, on small files of each format.
#include "base/rng.hpp"
#include "coverage/files_support.hpp"
#include "coverage/formats/convert.hpp"

namespace rvscout {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::IsSupersetOf;

const std::string verilator = "# SystemC::Coverage-3\n" + dat_line("line", 10, "block", "TOP.core.alu", 9, "10-11") +
                              dat_line("toggle", 2, "a[0]", "TOP.core.alu", 0) +
                              dat_line("user", 30, "x %25 2", "TOP.core.alu", 1);
const std::string lcov =
    "TN:a\nSF:alu.sv\nFN:3,9,add\nFNDA:0,add\nDA:3,0\nDA:4,2,checksum\nBRDA:4,0,f(a,b),-\nBRDA:4,0,if,1\nBRDA:4,0,if,"
    "0\nLF:9\nend_of_record\n";
const std::string summary =
    "*I,RUNLD: loaded\nname      Block Average  Block Covered  Toggle Covered\n------\n"
    "top       50.00%         50.00% (1/2)   n/a\n|--alu    75.00%         75.00% (3/4/9) 10.00% (1/10)\n";
const std::string dashboard = "Dashboard\n\nTotal Coverage Summary\nSCORE  LINE   FSM \n 75.50  75.50 --\n";

Words every_format() {
  return {verilator, lcov, summary, dashboard, fixture("imc_all.txt"), fixture("urg.txt"), fixture("questa.txt")};
}

// Each as "name @ file:line = count".
Words points_of(const std::string& text) {
  const Reading reading = parse_coverage(text, "f");
  Words points;
  for (std::size_t i = 0; i < reading.points.size(); ++i) {
    const Point& point = reading.points[i];
    points.push_back(fmt::format("{} @ {}:{} = {}", point.name, point.file, point.line, reading.counts[i]));
  }
  return points;
}

std::string totals(const std::string& text) { return totals_of(parse_coverage(text, "f")); }

std::string refusal_of(const std::string& text) {
  return refusal([&] { parse_coverage(text, "f"); });
}

std::string before(const std::string& text, const std::string& mark) { return text.substr(0, text.find(mark)); }

TEST(CoverageFiles, ReadsVerilatorAndAddsRepeatedKeys) {
  EXPECT_THAT(points_of(verilator + verilator),
              ElementsAre("line core.alu block @ rtl/alu.sv:10 = 18", "toggle core.alu.a[0] @ rtl/alu.sv:2 = 0",
                          "cover core.alu x % 2 @ rtl/alu.sv:30 = 2"));
  EXPECT_EQ(totals(verilator), "line 1/1, toggle 0/1, user 1/1");
  EXPECT_EQ(totals(dat_line("line", 1, "a", "t", ~u64{0}) + dat_line("line", 1, "a", "t", 1)), "line 1/1");
}

TEST(CoverageFiles, ReadsLcovAndAddsRepeatedRecords) {
  EXPECT_EQ(totals(lcov), "branch 1/3, function 0/1, line 1/2");
  const std::string more =
      lcov + "TN:b\nSF:alu.sv\nFNL:0,3,9\nFNA:0,5,add\nDA:7,1\nDA:3,1\nDA:3,1\nBRDA:4,0,if,1\nend_of_record\n";
  EXPECT_THAT(points_of(more),
              IsSupersetOf({"line alu.sv:3 @ alu.sv:3 = 2", "function alu.sv:3 add @ alu.sv:3 = 5",
                            "branch alu.sv:4 0,if @ alu.sv:4 = 2", "branch alu.sv:4 0,if #2 @ alu.sv:4 = 0"}));
  EXPECT_EQ(totals(more), "branch 1/3, function 1/1, line 3/3");
  EXPECT_EQ(totals_of(to_reading(parse_table(more, "f", {.names = false}))), totals(more));
}

TEST(CoverageFiles, AddsImcRowsUnlessTheyAreCumulative) {
  EXPECT_EQ(totals(summary), "block 4/6, toggle 1/10");
  EXPECT_EQ(totals("name Block* Covered\ntop 66.67% (4/6)\n|--alu 75.00% (3/4)\n"), "block 4/6");
  EXPECT_EQ(parse_coverage("name Overall Average\ntop 12.50%\n", "f").percent, 12.5);
}

TEST(CoverageFiles, ReadsImcDetails) {
  const std::string text = fixture("imc_all.txt");
  EXPECT_EQ(totals(text), "block 2/3, branch 1/2, covergroup 1/2, fsm_state 2/2, fsm_transition 1/2, toggle 1/3");
  EXPECT_TRUE(parse_coverage(text, "f").unlisted.empty());
  EXPECT_THAT(points_of(text), IsSupersetOf({"branch tb.dut.alu number 3 @ /src/alu.sv:14 = 0",
                                             "toggle tb.dut.alu.a[1] @ /src/alu.sv:0 = 0",
                                             "fsm_transition tb.dut.alu state::IDLE->IDLE @ /src/alu.sv:0 = 0",
                                             "covergroup tb.monitor ops.op.add @ /src/groups.svh:5 = 70",
                                             "covergroup tb.monitor ops.op.mul @ /src/groups.svh:6 = 0"}));
  const std::string by_type =
      replaced(replaced(imc_holes({1}, 5), "Instance Based", "Type Based"), "Instance name: tb.alu\n", "");
  EXPECT_EQ(totals(by_type), "block 4/5");
  EXPECT_EQ(totals(imc_holes({1}, 5) + by_type), "block 4/5");
}

TEST(CoverageFiles, ReadsUrgModulesAndGroups) {
  const std::string text = fixture("urg.txt");
  EXPECT_EQ(totals(text),
            "assertion 1/1, branch 1/2, condition 1/2, cover_property 0/1, covergroup 2/6, fsm_state 2/2, "
            "fsm_transition 1/2, line 3/5, toggle 3/14");
  const Reading reading = parse_coverage(text, "f");
  ASSERT_EQ(reading.unlisted.size(), 1U);  // the two bins that share a row
  EXPECT_EQ(reading.unlisted[0].ratio.total, 2U);
  EXPECT_THAT(points_of(text), IsSupersetOf({"line tb.dut.alu 16.2 @ /src/alu.sv:16 = 0",
                                             "toggle tb.dut.alu.a[1]:0->1 @ /src/alu.sv:0 = 1",
                                             "toggle tb.dut.alu.m[1][2]:1->0 @ /src/alu.sv:0 = 0",
                                             "condition tb.dut.alu 11 table 1 row 3 @ /src/alu.sv:11 = 1",
                                             "branch tb.dut.alu 11 table 1 row 2 @ /src/alu.sv:11 = 0",
                                             "assertion tb.dut.alu known @ /src/alu.sv:0 = 88",
                                             "covergroup tb::ops op_go.add,auto[0] @ :0 = 0"}));
}

TEST(CoverageFiles, ReadsUrgScoresAndRatios) {
  EXPECT_EQ(parse_coverage(dashboard, "f").percent, 75.5);
  EXPECT_EQ(totals(dashboard), "");
  EXPECT_EQ(totals(replaced(dashboard, "75.50 --", "75.00 3/4 --")), "line 3/4");
}

TEST(CoverageFiles, ReadsQuestaDetails) {
  const std::string text = fixture("questa.txt");
  EXPECT_EQ(totals(text),
            "assertion 1/2, branch 1/2, condition 1/2, covergroup 1/2, directive 0/1, fsm_state 1/2, fsm_transition "
            "1/2, statement 2/3, toggle 3/10");
  const Reading reading = parse_coverage(text, "f");
  ASSERT_EQ(reading.unlisted.size(), 1U);  // the node that toggled both ways
  EXPECT_EQ(reading.unlisted[0].ratio.covered, 2U);
  EXPECT_THAT(points_of(text),
              IsSupersetOf({"branch tb.dut.alu alu.sv:11 all false @ src/alu.sv:11 = 0",
                            "condition tb.dut.alu alu.sv:11 item 1 term 2 @ src/alu.sv:11 = 1",
                            "toggle tb.dut.alu.m[3]:0->1 @ :0 = 0", "assertion tb.dut.alu known @ alu.sv:30 = 8",
                            "fsm_transition tb.dut.alu state::IDLE -> BUSY @ :21 = 0",
                            "covergroup tb.dut.alu ops.op.add @ :0 = 70"}));

  std::string transcript = "# ";
  for (const char letter : text) transcript += letter == '\n' ? "\n# " : std::string(1, letter);
  EXPECT_EQ(points_of(transcript), points_of(text));
}

TEST(CoverageFiles, KeepsOnlyTheTotalsOfAListThatContradictsThem) {
  const Table table = parse_table(replaced(fixture("imc_all.txt"), "0      3 ", "7      3 "), "f");
  EXPECT_THAT(table.notes, Contains(HasSubstr("block rows of tb.dut.alu do not add up")));
  EXPECT_THAT(totals_of(to_reading(table)), HasSubstr("block 2/3"));
  EXPECT_EQ(table.sections[0].rows.size(), 0U);
}

TEST(CoverageFiles, NamesAFileThatIsCutOff) {
  for (const std::string& text :
       {verilator.substr(0, 50), before(lcov, "LF:"), before(summary, "/10)"), before(summary, " 10.00%"),
        before(dashboard, ".50 --"), before(fixture("imc_all.txt"), "0          0"),
        before(fixture("imc_all.txt"), "Number of covered signal"), before(fixture("urg.txt"), "14         0/1"),
        before(fixture("urg.txt"), "FSM Coverage"), before(fixture("urg.txt"), "Summary for Cross"),
        before(fixture("urg.txt"), "Line Coverage for Instance"), before(fixture("urg.txt"), "Group :"),
        "Report options: -detail -metrics all\n" + imc_holes({1}, 2),
        before(fixture("questa.txt"), "Toggle Coverage")}) {
    EXPECT_THAT(refusal_of(text), HasSubstr("cut off")) << text;
  }
}

TEST(CoverageFiles, RefusesWhatHasNoDataOrNoKnownFormat) {
  for (const char* text : {"", " \r\n", "# SystemC::Coverage-3\n", "TN:\n", "SF:a\nend_of_record\n",
                           "name Block Covered\ntop n/a\n", "Uncovered Fsm Detail Report, Type Based\n",
                           "Coverage Report by instance\nTotal Coverage By Instance (filtered view): 0.00%\n"}) {
    EXPECT_THAT(refusal_of(text), HasSubstr("f: no data")) << text;
  }
  EXPECT_THAT(refusal_of("TN:\rSF:a\r"), HasSubstr("CR alone"));
  EXPECT_THAT(refusal_of(replaced(dashboard, "FSM", "FSM\33[0m")), HasSubstr("f:5: expected columns"));
  EXPECT_THAT(refusal_of("<html>"), HasSubstr("expected Verilator's coverage, LCOV"));
  EXPECT_THAT(refusal_of(replaced(lcov, "DA:3,0", "DA:3,-1")), HasSubstr("f:5: expected a line and its count"));
}

TEST(CoverageFiles, RefusesToExpandWithoutBound) {
  EXPECT_THAT(refusal_of(replaced(fixture("urg.txt"), "[3:2]", "[4000000000:0]")), HasSubstr("the limit"));
  EXPECT_THAT(refusal_of(replaced(imc_holes({1}, 5), "of 5", "of 18446744073709551615")), HasSubstr("the limit"));
}

TEST(CoverageFiles, ReadsTheSameAsWindowsSavesIt) {
  for (const std::string& text : every_format()) {
    std::string windows = "\xef\xbb\xbf";
    for (const char letter : text + "\n\n") windows += letter == '\n' ? "\r\n" : std::string(1, letter);
    EXPECT_EQ(points_of(windows), points_of(text));
    EXPECT_EQ(totals(windows), totals(text));
    EXPECT_EQ(totals(text.substr(0, text.size() - 1)), totals(text));
  }
}

// Whatever is read must be consistent: its hits give its totals, and conversion keeps them.
TEST(CoverageFiles, DamagedFilesGiveASoundReadingOrARefusal) {
  Rng rng(1);
  unsigned read = 0;
  for (const std::string& clean : every_format()) {
    for (int round = 0; round < 400; ++round) {
      std::string text = clean;
      for (u64 edits = 1 + rng.below(3); edits > 0 && !text.empty(); --edits) {
        const std::size_t at = rng.below(text.size());
        text.replace(at, rng.below(4) == 0 ? rng.below(80) : 1, clean.substr(rng.below(clean.size()), rng.below(3)));
      }
      try {
        const Table table = parse_table(text, "f");
        const Reading reading = to_reading(table);
        const Universe universe(reading);
        ASSERT_THAT(universe.disagreements(universe.hits(reading), reading), ElementsAre()) << text;
        ASSERT_EQ(totals(to_verilator_file(table)), totals_of(reading)) << text;
        ++read;
      } catch (const InputError&) {
        continue;
      }
    }
  }
  EXPECT_GT(read, 1000U);
}

TEST(CoverageFiles, LongRangesOfLinesCountTowardsTheLimitOnMemory) {
  std::string text;
  for (u32 line = 1; line <= 400; ++line) text += dat_line("line", line, "block", "top", 1, "1-9999");
  EXPECT_THAT(refusal([&] { parse_coverage(text, "a.dat"); }), HasSubstr("more than the limit"));
}

}  // namespace
}  // namespace rvscout
