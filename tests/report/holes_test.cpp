#include "coverage/holes/holes.hpp"

#include <deque>

#include "base/rng.hpp"
#include "support/support.hpp"

namespace rvscout {
namespace {

// Points as Verilator would name them, in a top module and its instances.
class Holes : public testing::Test {
 protected:
  void add(const char* kind, const char* group, const std::string& label, u32 line, bool covered) {
    const bool is_top = group == std::string_view("top");
    const std::string& name = names_.emplace_back(
        fmt::format("{} {}{}{}", kind, group, kind == std::string_view("toggle") ? '.' : ' ', label));
    points_.push_back({kind, name, group, is_top ? "top" : "leaf", is_top ? "top.sv" : "leaf.sv", line, {}, covered});
  }
  void stuck(const char* group, const Words& signals) {
    for (const std::string& signal : signals) add("toggle", group, signal, 1, false);
  }
  void branch(u32 line, bool then, bool otherwise) {
    add("branch", "top", fmt::format("if @ {}", line), line, then);
    add("branch", "top", fmt::format("else @ {}", line), line, otherwise);
  }

  // Each group as "title: name, name".
  Words groups(const std::string& source) {
    Inventory inventory(points_);
    inventory.sources["top.sv"] = source;
    Words all;
    for (const HoleGroup& group : group_holes(inventory, facts_)) {
      all.push_back(group.title + ":");
      for (const u32 point : group.points) {
        all.back() += fmt::format(" {};", points_[point].name.substr(points_[point].name.find(' ') + 1));
      }
    }
    return all;
  }

  Facts facts_;

 private:
  std::deque<std::string> names_;
  std::vector<ShownPoint> points_;
};

using testing::ElementsAre;
using testing::UnorderedElementsAre;

TEST_F(Holes, AWideSignalCountsOnceAndThoseWithAReasonComeLast) {
  facts_.add_idle_input("a");
  stuck("top", {"a[0]", "a[1]", "a[2]", "a[3]"});
  stuck("top.wide", {"w[0]:0->1", "w[0]:1->0", "w[1]:0->1"});
  stuck("top.narrow", {"x", "y"});
  add("toggle", "top.narrow", "z", 1, true);
  EXPECT_THAT(groups(""), ElementsAre("Toggles in top.narrow: top.narrow.x; top.narrow.y;",
                                      testing::StartsWith("Toggles in top.wide:"), testing::StartsWith("Input a:")));
}

TEST_F(Holes, FollowAFixedSignalIntoTheInstancesThatItFeedsAndNoOthers) {
  facts_.add_idle_input("mode_i");
  stuck("top", {"mode_i", "copy", "rare", "zero[0]"});
  for (const char* instance : {"top.a", "top.gen.b", "top.c", "top.d"}) stuck(instance, {"in"});
  EXPECT_THAT(groups("assign copy = ~mode_i;\r\n"
                     "assign zero = '{default: 1'b0};  // unused\r\n"
                     "// assign rare = 0;\r\n"
                     "leaf #(\r\n  .W(1)\r\n) a (\r\n  .in (copy[0])\r\n);\r\n"
                     "leaf b(.in(mode_i));\r\nleaf c(.out(), .in(rare));\r\nleaf d(.in(1'b1));\r\n"),
              UnorderedElementsAre("Input mode_i: top.mode_i; top.copy; top.a.in; top.gen.b.in;",
                                   "Constants in top: top.zero[0]; top.d.in;", "Toggles in top: top.rare;",
                                   "Toggles in top.c: top.c.in;"));
}

TEST_F(Holes, BlameAParameterOnlyWhereItShutsTheArm) {
  facts_.parameters["SET"] = "1";
  add("toggle", "top", "x", 1, true);
  branch(5, false, true);
  branch(6, false, false);
  branch(8, false, true);
  branch(9, false, true);
  branch(10, false, true);
  branch(11, true, false);
  branch(12, false, false);
  EXPECT_THAT(groups("parameter OFF = 1'b0,\nparameter ON = 1,\nparameter SET = 0,\nparameter IDLE = 0\n"
                     "if (OFF && x) begin\n"
                     "  if (x) y = 1;\n"
                     "end\n"
                     "if (ON && x) y = 1;\n"
                     "if (SET && x) y = 1;\n"
                     "if (x == IDLE) y = 1;\n"
                     "if (ON) y = 1;\n"
                     "if (SET) y = 1;\n"),
              ElementsAre("Logic in top: top if @ 8; top if @ 9; top if @ 10; top if @ 12; top else @ 12;",
                          "Parameter OFF: top if @ 5; top if @ 6; top else @ 6;", "Parameter ON: top else @ 11;"));
}

TEST_F(Holes, AreAllGroupedWhateverTheSourceHolds) {
  const Words pieces{"if (", "if(", ")",   "(", "&&", "||", "assign ", "parameter ", "=",    ";", ".", "[",
                     "]",    "\n",  "\n ", "x", "P",  "0",  "'",       "//",         "else", " ", ",", "\xff"};
  stuck("top", {"x"});
  stuck("top.x", {"x"});
  for (u32 line = 0; line < 8; ++line) branch(line, line % 2 == 0, line % 2 != 0);
  Rng rng(1);
  for (int round = 0; round < 2000; ++round) {
    std::string source;
    for (int i = 0; i < 40; ++i) source += pieces[rng.below(pieces.size())];
    ASSERT_EQ(std::ranges::count(fmt::format("{}", fmt::join(groups(source), "")), ';'), 10) << source;
  }
}

}  // namespace
}  // namespace rvscout
