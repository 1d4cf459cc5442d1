// A run's points as a report sees them: gathered by the signal or line that they belong to.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/bits.hpp"

namespace rvscout {

// Its texts belong to the caller. Any of them but the kind and the name may be empty.
struct ShownPoint {
  std::string_view kind;
  std::string_view name;
  std::string_view group;  // the instance, or the cross
  std::string_view module;
  std::string_view file;
  u32 line = 0;
  std::vector<u32> unrun_lines;  // those of its block, if it was never hit
  bool covered = false;
  bool counted = true;
  u64 count = 0;

  [[nodiscard]] bool is_hole() const { return counted && !covered; }
  [[nodiscard]] bool is_toggle() const { return kind == "toggle"; }
  [[nodiscard]] bool is_functional() const { return kind == "functional"; }
  // One of our own bins, rather than a point in the RTL.
  [[nodiscard]] bool is_bin() const {
    return is_functional() && file.empty() && !group.empty() && name.starts_with(group);
  }
};

// The bits of a signal, the copies of a statement, or the bins of a cross that share their first word.
// A point's name is its site's head, then its label, then a tail of its own.
struct Site {
  std::string_view head;
  std::string_view label;
  std::vector<u32> points;
};

struct Inventory {
  explicit Inventory(std::vector<ShownPoint> all);

  // It has the kind, group, file and line of all the others.
  [[nodiscard]] const ShownPoint& first(const Site& site) const { return points[site.points.front()]; }

  std::vector<ShownPoint> points;
  std::vector<Site> sites;
  std::vector<u32> site_of;                                 // by point
  std::map<std::string, std::string, std::less<>> sources;  // by file, as far as they are known
};

}  // namespace rvscout
