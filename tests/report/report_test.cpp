// The reports of real runs.
#include "base/text.hpp"
#include "report/browser.hpp"
#include "support/planted.hpp"
#include "support/run.hpp"

namespace rvscout {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::SizeIs;
using testing::StartsWith;

std::string out_of(const nlohmann::json& ratio) { return counted(ratio["covered"]) + " of " + counted(ratio["total"]); }

u64 holes(const nlohmann::json& ratio) { return ratio["total"].get<u64>() - ratio["covered"].get<u64>(); }

void expect_summary(const Browsed& shown, const nlohmann::json& summary) {
  const nlohmann::json& coverage = summary["coverage"];
  EXPECT_THAT(shown.texts("<h1>"), ElementsAre(counted(summary["findings"].size(), "finding")));
  for (const std::string& part :
       {counted(summary["instructions"], "instruction") + " in " + counted(summary["programs"], "program"),
        counted(summary["cycles"], "cycle"), out_of(coverage["code"]) + " points",
        out_of(coverage["functional"]) + " points", "line" + out_of(coverage["line"]),
        "branch" + out_of(coverage["branch"]), "toggle" + out_of(coverage["toggle"]),
        "Holes" + counted(holes(coverage["code"]) + holes(coverage["functional"])),
        "added " + counted(summary["late_points"], "point"), "1. " + summary["findings"][0]["title"].get<std::string>(),
        "It only reports on the design" + counted(summary["exclusions"][0]["points"])}) {
    EXPECT_THAT(shown.text, HasSubstr(part));
  }
  EXPECT_THAT(shown.texts(R"(class="expected")"), Contains(StartsWith("  expected  0x")));
  EXPECT_THAT(shown.texts(R"(class="actual")"), Contains(testing::ContainsRegex("^> .* (div|rem) ")));
}

TEST(Report, ShowsWhatTheSummarySaysAndIsMadeAgainFromItsDataAlone) {
  const Scratch scratch;
  const Ran ran(scratch, {"run", plant(scratch, {"DivisionOverflows"}), "--cycles", "1500000", "--fail-fast"}, "a run");
  ASSERT_EQ(ran.status, 1) << ran.output;
  EXPECT_THAT(ran.output, HasSubstr("The report is a run/report.html"));
  EXPECT_EQ(ran.output.find_first_of("\r\033"), std::string::npos);
  const std::string page = scratch.read("a run/report.html");
  const Browsed shown(scratch, page, "all");
  expect_summary(shown, ran.summary);
  const nlohmann::json& functional = ran.summary["coverage"]["functional"];
  // Bins are cells, and the RTL's cover points are buttons.
  const auto count = [&](const char* mark) { return shown.texts(mark).size(); };
  EXPECT_EQ(count(R"(<td class="missed")") + count("point missed"), holes(functional));
  EXPECT_EQ(count(R"(" tabindex="-1")") + count(R"(class="maps")") + count(R"(class="point )"), functional["total"]);
  EXPECT_THAT(shown.markup, HasSubstr("demo_core: " + out_of(ran.summary["coverage"]["code"])));
  for (const char* part : {"module demo_core", "The target ties bug_i to", "How the weights moved", "Predicting ",
                           "rvscout replay 'a run'/findings/1"}) {
    EXPECT_THAT(shown.text, HasSubstr(part));
  }

  // genhtml is the oracle for coverage.info, and needs the sources.
  const std::string lines = scratch.must({"genhtml", "--branch-coverage", "-o", "lcov", "a run/coverage.info"});
  EXPECT_THAT(lines, testing::AllOf(HasSubstr("demo_divider.sv"), Not(HasSubstr("WARNING"))));

  // The page is made from report.json alone.
  fs::rename(scratch / "a run", scratch / "whole");
  scratch.write("a run/report.json", scratch.read("whole/report.json"));
  fs::remove_all(scratch / "rtl");
  EXPECT_EQ(scratch.rvscout({"report", "a run/"}).status, 0);
  EXPECT_TRUE(scratch.read("a run/report.html") == page);

  EXPECT_EQ(scratch.rvscout({"report", "whole", "a run", "--out", "new/both.html"}).status, 0);
  const Browsed both(scratch, scratch.read("new/both.html"), "all");
  expect_summary(both, ran.summary);
  EXPECT_THAT(both.text, testing::AllOf(HasSubstr("Coverage of 2 runs"), HasSubstr("a runplanted")));
  EXPECT_THAT(both.texts(R"(class="line series1")"), SizeIs(4));
}

TEST(Report, APastedWaiverLeavesOutItsHoles) {
  const Scratch scratch;
  const std::string target = "extends = 'demo'\ngenerator.ban = ['div']\n";
  const Ran ran(scratch, {"run", scratch.write("a.toml", target), "--programs", "20"});
  EXPECT_THAT(ran.output, HasSubstr("The target bans div"));
  const Words lines = Browsed(scratch, scratch.read("out/report.html"), "holes", R"(
      const filter = document.querySelector('input');
      filter.value = 'Operands REMU';
      filter.dispatchEvent(new Event('input'));
      const group = document.querySelector('.group');
      group.dispatchEvent(new Event('toggle'));
      group.querySelector('.hole button').click();)")
                          .texts(R"(class="waiver")");
  ASSERT_THAT(lines,
              Contains(R"({ points = "operands remu *", reason = "The target bans div from generated programs" },)"));
  const Ran waived(
      scratch,
      {"run", scratch.write("b.toml", target + "[coverage]\nexclude = [\n" + lines[0] + "\n]"), "--programs", "1"},
      "waived");
  EXPECT_THAT(scratch.read("out/holes.txt"), HasSubstr("operands remu "));
  EXPECT_THAT(scratch.read("waived/holes.txt"), Not(HasSubstr("operands remu ")));
  EXPECT_EQ(waived.summary["coverage"]["functional"]["total"],
            ran.summary["coverage"]["functional"]["total"].get<u64>() - 49);
}

TEST(Report, TheArrowKeysLeadToABinAndAProgramThatHitsIt) {
  const Scratch scratch;
  ASSERT_EQ(Ran(scratch, {"run", "--programs", "60"}).status, 0);
  // A page that is not in front gets no focus events of its own.
  const Browsed shown(scratch, scratch.read("out/report.html"), "functional", R"(
      const cell = [...document.querySelectorAll('td.heat0[title^=hazard]')].pop();
      const cells = [...cell.closest('.maps').querySelectorAll('td[tabindex]')];
      const before = cells[cells.indexOf(cell) - 1];
      before.dispatchEvent(new Event('focusin', {bubbles: true}));
      before.dispatchEvent(new KeyboardEvent('keydown', {key: 'ArrowRight', bubbles: true}));
      document.activeElement.dispatchEvent(new Event('focus'));)");
  const Words names = shown.texts(R"(class="name")");
  const Words commands = shown.texts(R"(class="witness")");
  ASSERT_THAT(names, ElementsAre(StartsWith("hazard ")));
  ASSERT_THAT(commands, ElementsAre(StartsWith("rvscout check demo out/")));
  const std::vector<std::string_view> words = split(commands[0], " ");
  ASSERT_EQ(Ran(scratch, Words(words.begin() + 1, words.end()), "checked").status, 0);
  EXPECT_THAT(scratch.read("checked/holes.txt"), testing::AllOf(HasSubstr("hazard "), Not(HasSubstr(names[0] + "\n"))));
}

TEST(LongReport, ShowsAndWaivesALineThatIsNeitherUtf8NorSafeInHtml) {
  const Scratch scratch;
  const std::string comment = "// </script><img src=x> \"caf";
  fs::copy(SOURCE_DIR "/rtl", scratch / "rtl");
  const std::string code = "  logic never = 0;\r\n  always @(posedge clk_i) if (never) $display(1);  ";
  scratch.write("rtl/demo_core.sv",
                replaced(scratch.read("rtl/demo_core.sv"), "endmodule", code + comment + "\xe9\"\r\nendmodule"));
  const std::string target = "extends = 'demo'\nrtl.root = '.'\n";
  ASSERT_EQ(Ran(scratch, {"run", scratch.write("a.toml", target), "--programs", "5"}).status, 0);
  const Browsed shown(scratch, scratch.read("out/report.html"), "source", R"(
      const row = [...document.querySelectorAll('.row')].find(each => each.textContent.includes('caf'));
      row.querySelector('.mark').click();)");
  EXPECT_THAT(shown.text, HasSubstr(comment + "\xef\xbf\xbd\""));
  const Words lines = shown.texts(R"(class="waiver")");
  ASSERT_THAT(lines, SizeIs(1));
  const std::string waiver = "coverage.exclude = [" + lines[0] + "]";
  const Ran waived(scratch, {"run", scratch.write("a.toml", target + waiver), "--programs", "5"});
  ASSERT_EQ(waived.status, 0) << waived.output;
  EXPECT_EQ(waived.summary["exclusions"].back()["points"], 1);
  EXPECT_EQ(waived.summary["exclusions"].back()["hit"], 0);
}

TEST(Report, RefusesWhatIsNotARun) {
  const Scratch scratch;
  const auto message = [&](const std::string& file, const std::string& text) {
    fs::remove_all(scratch / "run");
    scratch.write("run/" + file, text);
    const Completed done = scratch.rvscout({"report", "run"});
    EXPECT_EQ(done.status, 2) << done.output;
    EXPECT_FALSE(fs::exists(scratch / "run/report.html"));
    return done.output;
  };
  EXPECT_THAT(message("other", ""), HasSubstr("run: not the folder of a finished run"));
  EXPECT_THAT(message("report.json", R"({"format": 1, "summary")"), HasSubstr("run/report.json: "));
  EXPECT_THAT(message("report.json", R"({"format": 2})"), HasSubstr("reads format 1"));
  EXPECT_THAT(message("report.json", R"({"format": 1})"), HasSubstr("should be a JSON"));
  EXPECT_THAT(message("report.json", std::string(100'000, '[') + std::string(100'000, ']')), HasSubstr("nests"));
}

}  // namespace
}  // namespace rvscout
