#include "coverage/holes/holes.hpp"

#include <deque>

#include "sim/verilator/elaborate.hpp"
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
  Words groups() {
    Inventory inventory(points_);
    inventory.sources["top.sv"] = read_file(rtl_.root / "top.sv");
    Words all;
    for (const HoleGroup& group : group_holes(inventory, facts_)) {
      all.push_back(group.title + ":");
      for (const u32 point : group.points) {
        all.back() += fmt::format(" {};", points_[point].name.substr(points_[point].name.find(' ') + 1));
      }
    }
    return all;
  }

  void use_design() {
    design_ = elaborate_if_possible(rtl_, rtl_.root).design;
    facts_.design = design_.get();
  }

  Facts facts_;

 private:
  Rtl rtl_{.root = SOURCE_DIR "/tests/design/dumps", .top = "top", .files = {"top.sv"}};
  std::shared_ptr<const Design> design_;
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
  EXPECT_THAT(groups(), ElementsAre("Toggles in top.narrow: top.narrow.x; top.narrow.y;",
                                    testing::StartsWith("Toggles in top.wide:"), testing::StartsWith("Input a:")));
}

TEST_F(Holes, FollowAFixedSignalIntoTheInstancesThatItFeedsAndNoOthers) {
  use_design();
  facts_.add_idle_input("mode");
  stuck("top", {"mode", "copy", "x", "zero[0]"});
  for (const char* instance : {"top.b", "top.c", "top.lane[0].a"}) stuck(instance, {"in"});
  EXPECT_THAT(groups(), UnorderedElementsAre("Input mode: top.mode; top.copy; top.b.in;",
                                             "Constants in top: top.zero[0]; top.c.in;", "Toggles in top: top.x;",
                                             "Toggles in top.lane[0].a: top.lane[0].a.in;"));
}

TEST_F(Holes, BlameAParameterOrAFixedInputForTheArmThatItShutsAndTheCodeWithin) {
  use_design();
  facts_.add_idle_input("mode");
  branch(19, false, true);
  branch(20, false, false);
  branch(22, true, false);
  branch(24, false, false);
  EXPECT_THAT(groups(), UnorderedElementsAre("Parameter Off: top if @ 19; top if @ 20; top else @ 20;",
                                             "Input mode: top else @ 22; top if @ 24; top else @ 24;"));
}

TEST_F(Holes, BlameNothingForAnArmThatOnlyWasNotReached) {
  use_design();
  branch(22, true, false);
  EXPECT_THAT(groups(), ElementsAre("Logic in top: top else @ 22;"));
}

}  // namespace
}  // namespace rvscout
