// Pages of made-up points: hostile ones, those of other simulators, and very many.
#include "report/html/document.hpp"

#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "report/browser.hpp"
#include "report/html/data.hpp"
#include "report/review.hpp"

namespace rvscout {
namespace {

using testing::Contains;

struct MadeUp {
  void add(Point point, bool covered) {
    points.push_back(std::move(point));
    counts.push_back(covered ? 1 : 0);
  }

  [[nodiscard]] std::string page(const std::string& name = "core") const {
    std::vector<ShownPoint> shown;
    for (const Point& point : points) {
      const u64 count = counts[shown.size()];
      shown.push_back(
          {point.kind, point.name, point.group, point.module, point.file, point.line, {}, count != 0, true, count});
    }
    Inventory inventory(shown);
    inventory.sources = sources;
    auto summary = nlohmann::json::parse(R"({"simulator": "Other", "programs": 1, "cycles": 9, "instructions": 3,
      "seconds": 1, "exclusions": [], "waivers": [], "findings": [{"dir": "findings/1", "kind": "assertion", "count": 1,
      "first_cycle": 0}], "coverage": {"code": {"covered": 0, "total": 0}, "functional": {"covered": 0, "total": 0}}})");
    summary["target"] = summary["findings"][0]["title"] = name;
    const std::string curve = "programs,cycles,seconds,code,functional\n1,9,1,0,0\n";
    return to_page({{name, to_text(report_data("none", summary, curve, inventory, group_holes(inventory, {}), {}))}});
  }

  std::vector<Point> points;
  std::vector<u64> counts;
  std::map<std::string, std::string, std::less<>> sources;
};

TEST(Page, NamesAndSourceTextStayText) {
  const Scratch scratch;
  const std::string evil = R"x(</script><!--<script><img src=x onerror="console.log(1)">'&amp;/*scripts*/%zz)x";
  MadeUp run;
  run.add({"toggle", "toggle " + evil + "." + evil + "[0]", evil, evil, 1, evil}, false);
  run.add({evil, "x " + evil + " if @ caf\xe9", evil, evil, 2, evil}, false);
  run.add({"line", "line __proto__ a", "__proto__", "constructor", 1}, false);
  run.add({"functional", "__proto__ " + evil + " b", "__proto__"}, true);
  run.sources[evil] = "\xef\xbb\xbf// " + evil + "\r\n// caf\xe9\n// \xe4\xb8\xad\xe6\x96\x87\n";
  const Browsed shown(scratch, run.page(evil), "all/all");
  EXPECT_THAT(shown.markup, Not(HasSubstr("<img")));
  EXPECT_THAT(shown.texts("<code>"),
              testing::IsSupersetOf(Words{"// " + evil, "// caf\xef\xbf\xbd", "// \xe4\xb8\xad\xe6\x96\x87", evil}));
  EXPECT_THAT(shown.texts("<strong>"), Contains(evil));
  EXPECT_THAT(shown.text, HasSubstr("1. " + evil));
  EXPECT_THAT(shown.text, HasSubstr("rvscout replay " + shell_word(evil) + "/findings/1"));
}

TEST(Page, WaiversLeaveOutTheHolesAndNothingElse) {
  const Scratch scratch;
  MadeUp run;
  Rng rng(1);
  for (const char* group : {"top", "top.u[0]", "top.u[1]", "top.v"}) {
    for (const char* signal : {"a", "a_b", "a[1].c", "m[0]", "m[1]", "m", "\\odd\"?"}) {
      const u64 odds = rng.below(3);
      for (int bit = 0; bit < 12; ++bit) {
        run.add({"toggle", fmt::format("toggle {}.{}[{}]", group, signal, bit), group, "a.sv", 1}, rng.below(2) < odds);
      }
    }
    for (const char* label : {"if @ a[0]", "if @ a[0] #2", "if @ \"\\\t\x7f\" // \xe4\xb8\xad", "if @ caf\xe9 x"}) {
      run.add({"branch", fmt::format("branch {} {}", group, label), group, "a.sv", 2}, rng.below(3) == 0);
    }
  }
  for (const char* bin : {"add 0", "add 1", "addi 0", "addi 1"}) {
    run.add({"functional", fmt::format("csr {}", bin), "csr"}, bin == std::string_view("addi 1"));
  }
  const Words lines = Browsed(scratch, run.page(), "holes/all").texts(R"(class="waiver")");
  EXPECT_THAT(lines, Contains(HasSubstr(R"(["csr add *", "csr addi 0"])")));
  const Target target =
      parse_target(fmt::format("extends = 'demo'\n[coverage]\nexclude = [\n{}\n]", fmt::join(lines, "\n")), "a.toml");
  const Tally tally(run.points, apply_scope(target.scope, run.points, "top", scratch / ""));
  for (std::size_t i = 0; i < run.points.size(); ++i) {
    EXPECT_EQ(tally.counted(i), run.counts[i] != 0) << run.points[i].name;
  }
}

TEST(Page, ShowsPointsThatHaveNoInstanceFileOrLine) {
  const Scratch scratch;
  MadeUp run;
  run.add({"fsm", "fsm tb.dut IDLE->BUSY", "tb.dut"}, false);
  run.add({"block", "block tb.dut 3", "tb.dut", "gone.v", 30}, true);
  run.add({"expression", "expression tb.dut a && b", "tb.dut", "gone.v"}, false);
  run.add({"statement", "statement 7"}, false);
  run.add({"functional", "functional tb.cg size.large", "tb.cg"}, false);
  const Browsed shown(scratch, run.page(), "all/tb.dut");
  EXPECT_THAT(shown.texts(R"(class="row )"), testing::UnorderedElementsAre("0/1IDLE->BUSY", "0/1a && b", "1/1303"));
  for (const char* part : {"4 holes with no known reason", "Logic in the design", "(no instance)", "dut33.3%",
                           "functional tb.cg size.large", "Code coverageNot measured"}) {
    EXPECT_THAT(shown.text, HasSubstr(part));
  }
}

TEST(Page, DrawsOnlyALittleOfAVeryLargeRun) {
  const Scratch scratch;
  MadeUp run;
  for (u32 i = 0; i < 200'000; ++i) {
    const std::string group = i < 100'000 ? "top" : fmt::format("top.u{}", i / 20);
    run.add({"toggle", fmt::format("toggle {}.s{}[{}]", group, i / 4, i % 4), group, "a.sv", 1 + i / 4}, i % 2 == 0);
  }
  const Browsed shown(scratch, run.page(), "all/0");
  EXPECT_THAT(shown.text, HasSubstr("100,000 holes with no known reason"));
  EXPECT_LT(std::ranges::count(shown.markup, '<'), 30'000);
  EXPECT_LT(shown.text.size(), 100'000);
}

}  // namespace
}  // namespace rvscout
