// `rvscout coverage`, against outside tools and on real reports.
#include "base/rng.hpp"
#include "base/text.hpp"
#include "coverage/files_support.hpp"

namespace rvscout {
namespace {

using testing::AllOf;

std::string shown(const Scratch& scratch, Words arguments) {
  arguments.insert(arguments.begin(), {rvscout_path(), "coverage"});
  return scratch.must(arguments);
}

std::string refused(const Scratch& scratch, Words arguments) {
  arguments.insert(arguments.begin(), "coverage");
  const Completed done = scratch.rvscout(arguments);
  EXPECT_EQ(done.status, 2) << done.output;
  return done.output;
}

std::set<std::string> lines_in(const std::string& text) {
  const auto lines = split(text, "\n");
  return {lines.begin(), lines.end()};
}

TEST(CoverageCommand, NamesTheTopsOfAHierarchyThatItDoesNotShow) {
  const Scratch scratch;
  scratch.write("hierarchy.txt", R"(Design Hierarchy

----------------
SCORE  LINE
 50.00  50.00 tb

  ----------------
  SCORE  LINE
   40.00  40.00 dut

----------------
SCORE  LINE
 90.00  90.00 binds

  ----------------
  SCORE  LINE
   80.00  80.00 checker
)");
  EXPECT_THAT(scratch.must({rvscout_path(), "coverage", "hierarchy.txt"}),
              testing::AllOf(HasSubstr("50.00%"), HasSubstr("scores of tb alone"), HasSubstr("another: binds\n")));
  EXPECT_THAT(scratch.must({rvscout_path(), "coverage", "hierarchy.txt", "--only", "binds"}),
              testing::AllOf(HasSubstr("90.00%"), Not(HasSubstr("alone"))));
}

TEST(CoverageCommand, AQuestaAssertionThatPassedAndFailedIsAMiss) {
  const Scratch scratch;
  scratch.write("a.txt", replaced(fixture("questa.txt"), "  3          0\n", "  3          5\n"));
  EXPECT_THAT(scratch.must({rvscout_path(), "coverage", "a.txt", "--out", "a.dat"}), Not(HasSubstr("do not add up")));
  EXPECT_THAT(scratch.read("a.dat"), testing::ContainsRegex("a_name_that_is_too_long[^\n]*' 0\n"));
}

TEST(CoverageCommand, PrintsCountsOrElseScores) {
  const Scratch scratch;
  scratch.write("覆盖 率.txt", imc_holes({1}, 4));
  EXPECT_EQ(shown(scratch, {"覆盖 率.txt", "--json"}), "{\"block\":{\"covered\":3,\"total\":4}}\n");
  EXPECT_THAT(shown(scratch, {"覆盖 率.txt"}), HasSubstr("75.00%  3 of 4, 1 listed"));
  scratch.write("dashboard.txt", "Total Coverage Summary\nSCORE  LINE\n 75.50  80.25\n");
  EXPECT_EQ(shown(scratch, {"dashboard.txt", "--json"}), "{\"line\":{\"percent\":80.25},\"percent\":75.5}\n");
}

TEST(CoverageCommand, MergesAsVerilatorCoverageDoes) {
  const Scratch scratch;
  Rng rng(1);
  for (const char* name : {"a.dat", "b.dat", "c.dat"}) {
    std::string text = "# SystemC::Coverage-3\n";
    for (int point = 0; point < 300; ++point) {
      text += dat_line(rng.below(2) == 0 ? "line" : "toggle", 1 + rng.below(40), "it's",
                       fmt::format("TOP.t.u{}", rng.below(4)), rng.below(3) << rng.below(40));
    }
    scratch.write(name, text);
  }
  shown(scratch, {"a.dat", "b.dat", "c.dat", "--out", "ours.dat"});
  scratch.must({"verilator_coverage", "--write", "theirs.dat", "a.dat", "b.dat", "c.dat"});
  EXPECT_EQ(lines_in(scratch.read("ours.dat")), lines_in(scratch.read("theirs.dat")));
}

TEST(CoverageCommand, MergesAsLcovDoes) {
  if (!on_path("lcov")) GTEST_SKIP() << "needs lcov";
  const Scratch scratch;
  Rng rng(1);
  for (const char* name : {"a.info", "b.info"}) {
    std::string text;
    for (int record = 0; record < 6; ++record) {
      text += fmt::format("SF:/rtl/{}.sv\n", rng.below(4));
      for (u64 line = 1; line < 40; line += 1 + rng.below(3)) {
        text += fmt::format("DA:{0},{1}\nBRDA:{0},0,0,{1}\nBRDA:{0},0,1,{2}\n", line, rng.below(3), rng.below(2));
      }
      text += "end_of_record\n";
    }
    scratch.write(name, text);
  }
  shown(scratch, {"a.info", "b.info", "--out", "ours.info"});
  scratch.must({"lcov", "--rc", "lcov_branch_coverage=1", "-a", "a.info", "-a", "b.info", "-o", "theirs.info"});
  const auto counts = [&](const char* name) {
    const Reading reading = read_coverage(scratch / name);
    std::map<std::string, u64> by_name;
    for (std::size_t i = 0; i < reading.points.size(); ++i) by_name[reading.points[i].name] = reading.counts[i];
    return by_name;
  };
  EXPECT_EQ(counts("ours.info"), counts("theirs.info"));
}

TEST(CoverageCommand, WritesLcovThatGenhtmlCountsAlike) {
  if (!on_path("genhtml")) GTEST_SKIP() << "needs lcov";
  const Scratch scratch;
  for (const char* name : {"rtl/alu.sv", "src/alu.sv"}) scratch.write(name, std::string(20, '\n'));
  const auto instance = [](const std::string& name, u64 taken) {
    return dat_line("line", 10, "block", name, 9, "10,16") + dat_line("branch", 11, "if", name, taken, "11-12") +
           dat_line("branch", 11, "else", name, 0, "14") + dat_line("toggle", 2, "op", name, 1);
  };
  const auto page = [&](const std::string& text) {
    scratch.write("in", text);
    shown(scratch, {"in", "--out", "out.info", "--source-dir", ".", "--overwrite"});
    return scratch.must({"genhtml", "--branch-coverage", "out.info", "-o", "html"});
  };
  EXPECT_THAT(page(instance("t.a", 4) + instance("t.b", 5)),
              AllOf(HasSubstr("(4 of 5 lines)"), HasSubstr("(1 of 2 branches)"), Not(HasSubstr("WARNING"))));
  EXPECT_THAT(scratch.read("out.info"), AllOf(HasSubstr("\nDA:12,9\n"), HasSubstr("\nDA:14,0\n")));
  EXPECT_THAT(page(fixture("questa.txt")), AllOf(HasSubstr("(3 of 4 lines)"), HasSubstr("(1 of 2 branches)")));
}

TEST(CoverageCommand, MergesListsOfHoles) {
  const Scratch scratch;
  scratch.write("a", imc_holes({1, 2, 3}, 6));
  scratch.write("b", imc_holes({0, 2, 3}, 6));
  scratch.write("c", imc_holes({3, 5}, 6));
  EXPECT_THAT(shown(scratch, {"a", "b"}), HasSubstr("4 of 6"));
  EXPECT_THAT(shown(scratch, {"a", "b", "c"}), HasSubstr("5 of 6"));
  scratch.write("d", imc_holes({3}, 7));
  EXPECT_THAT(refused(scratch, {"a", "d"}), HasSubstr("another build"));
  EXPECT_THAT(refused(scratch, {"a", "--out", "a.info"}), HasSubstr("does not list every block"));
}

TEST(CoverageCommand, RefusesWhatItCannotDoHonestly) {
  const Scratch scratch;
  scratch.write("summary", "name Block Covered\ntop 50.00% (1/2)\n");
  scratch.write("a.dat", dat_line("line", 1, "block", "t", 1));
  scratch.write("urg", fixture("urg.txt"));
  EXPECT_THAT(refused(scratch, {"summary", "summary"}), HasSubstr("only totals, and merging needs points"));
  EXPECT_THAT(refused(scratch, {"summary", "--out", "b.dat"}), HasSubstr("only totals"));
  EXPECT_THAT(refused(scratch, {"a.dat", "urg"}), HasSubstr("cannot merge URG with Verilator"));
  EXPECT_THAT(refused(scratch, {"urg", "--out", "a.dat"}), HasSubstr("--overwrite"));
  EXPECT_THAT(refused(scratch, {"urg", "--out", "a.txt"}), HasSubstr("--format"));
  EXPECT_THAT(refused(scratch, {"urg", "--only", "lsu"}), HasSubstr("no data for `lsu`"));
  EXPECT_THAT(refused(scratch, {"urg", "--report", "2"}), HasSubstr("no report 2"));
}

// Public reports of the real tools, which are kept beside the repository.
class CoverageSamples : public testing::Test {
 protected:
  void SetUp() override {
    if (!fs::exists(dir_)) GTEST_SKIP() << "needs " << dir_;
  }

  const fs::path dir_ = SOURCE_DIR "/../shared/samples";
};

TEST_F(CoverageSamples, GiveTheirTotalsAndHitsThatAgree) {
  const std::map<std::string, std::string> samples{
      {"imc/summary_ibex_cumulative_retyped.txt",
       "assertion 358/365, block 12034/12700, branch 5511/6072, covergroup 8159/19712, expression 4829/5279, fsm "
       "138/138, statement 12437/13130, toggle 614/622"},
      {"imc/detail_uncovered_single_test.txt",
       "block 48/85, branch 36/73, covergroup 20/30, expression 81/196, toggle 96/311"},
      {"imc/summary_imc.log", "code 867/935, functional 118/118, overall 985/1053"},
      {"urg/ibex_modinfo.txt",
       "assertion 1/3, branch 159/167, fsm_state 10/10, fsm_transition 18/27, line 492/705, toggle 386/386"},
      {"urg/ibex_asserts.txt", "assertion 14/16"},
      {"urg/fifo_modinfo.txt", "branch 5/5, condition 6/6, line 19/19, toggle 58/60"},
      {"urg/fifo_grpinfo.txt", "covergroup 24/24"},
      {"questa/fifo_details.txt",
       "assertion 24/24, branch 24/24, condition 24/24, covergroup 68/68, directive 24/24, statement 32/32"},
      {"questa/cpm_details_2025.txt", "assertion 3/3, covergroup 62/88"},
      {"questa/decoder_byfile_old.txt", "branch 17/19, condition 0/1, statement 62/63, toggle 16/42"},
      {"verilator/rv32i_old.dat", "branch 95/98, line 12/12, toggle 1017/1049"},
      {"verilator/single_cycle_expr.dat", "branch 38/76, expr 12/13, line 62/124, toggle 748/1310"},
      {"verilator/mips_v5050_covergroup.dat",
       "branch 32/52, covergroup 18/109, expr 52/96, line 57/175, toggle 299/772"},
      {"verilator/upstream_line_branch_expr.dat", "branch 50/64, expr 8/12, line 40/45, toggle 35/105"},
      {"verilator/upstream_user.dat", "line 1/2, toggle 2/2, user 56/152"},
      {"verilator/upstream_fsm.dat", "fsm_arc 5/5, fsm_state 2/4"},
      {"lcov/upstream_line.info", "branch 67/83, line 123/134"},
      {"lcov/upstream_toggle.info", "branch 24/94, line 17/17"}};
  for (const auto& [name, totals] : samples) {
    SCOPED_TRACE(name);
    const Reading reading = read_coverage(dir_ / name);
    EXPECT_EQ(totals_of(reading), totals);
    if (mentions(name, "summary") || mentions(name, "byfile")) continue;
    for (const Unlisted& each : reading.unlisted)
      EXPECT_TRUE(reading.holes_only.contains(each.like.kind)) << each.like.kind;
    const Universe universe(reading);
    EXPECT_EQ(universe.disagreements(universe.hits(reading), reading), Words{});
  }
}

TEST_F(CoverageSamples, GiveTheirScoresAndTheFiguresOfTheirParts) {
  const Scratch scratch;
  for (Words row : std::vector<Words>{{"imc/summary_stdout_vdic.rpt", "--only", "top", "171 of 180"},
                                      {"imc/summary_stdout_vdic.rpt", "--only", "DUT.mult", "111 of 112"},
                                      {"imc/summary_imc.log", "--only", "top_TB", "930 of 997"},
                                      {"imc/summary_stdout_three_part.rpt", "--only", "bfm", "296 of 344"},
                                      {"imc/summary_stdout_three_part.rpt", "--only", "coverage_h", "11 of 113"},
                                      {"urg/ibex_dashboard.txt", "95.63%"},
                                      {"urg/ibex_dashboard.txt", "--json", R"("fsm":{"percent":81.97})"},
                                      {"urg/fifo_dashboard.txt", "99.33%"},
                                      {"urg/ibex_hierarchy.txt", "--only", "u_ibex_core", "94.53%"},
                                      {"urg/ibex_modinfo.txt", "--only", "ibex_tracer", "280 of 489"},
                                      {"urg/ibex_modinfo.txt", "--only", "ibex_controller", "203 of 207"},
                                      {"questa/fifo_details.txt", "75.83%"},
                                      {"questa/cpm_details_2025.txt", "91.09%"},
                                      {"questa/decoder_byfile_old.txt", "holds 2 reports"},
                                      {"questa/decoder_byfile_old.txt", "56.49%"},
                                      {"questa/decoder_byfile_old.txt", "--report", "1", "score is 0.00%"}}) {
    const std::string expected = row.back();
    row.pop_back();
    row[0] = dir_ / row[0];
    EXPECT_THAT(shown(scratch, row), HasSubstr(expected));
  }
}

TEST_F(CoverageSamples, AreRefusedIfEmptyOrCutOff) {
  const Scratch scratch;
  EXPECT_THAT(refused(scratch, {dir_ / "imc/detail_empty_type_based.txt"}), HasSubstr("no data"));
  EXPECT_THAT(refused(scratch, {dir_ / "imc/detail_all_empty_covergroup.rpt"}), HasSubstr("no data"));
  EXPECT_THAT(refused(scratch, {dir_ / "imc/detail_covergroup_cv32e40p_excerpt.txt"}),
              AllOf(HasSubstr("cut off"), HasSubstr("88 of 183")));
}

}  // namespace
}  // namespace rvscout
