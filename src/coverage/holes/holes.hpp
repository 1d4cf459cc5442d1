// The holes in groups, with those that most deserve a look first.
#pragma once

#include "coverage/holes/reasons.hpp"

namespace rvscout {

struct HoleGroup {
  std::string title;
  std::string reason;       // empty unless one is likely
  std::vector<u32> points;  // site by site, in the order of the source
  u64 size = 0;             // in points; but with no reason, a signal counts once however wide it is
};

// Each hole is in one group: that of its likely reason, or else of its cross or its instance.
// Groups with no reason come first, and the largest first among them.
std::vector<HoleGroup> group_holes(const Inventory& inventory, const Facts& facts);

}  // namespace rvscout
