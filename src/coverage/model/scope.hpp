// Which points a run counts.
#pragma once

#include <vector>

#include "base/files.hpp"
#include "coverage/model/point.hpp"

namespace rvscout {

// The points that match any of these patterns, in which `*` stands for any text.
struct Selection {
  std::vector<std::string> files;
  std::vector<std::string> modules;
  std::vector<std::string> points;
  std::string reason;
};

struct Scope {
  std::vector<Selection> includes;  // if there are any, other code is left out
  std::vector<Selection> excludes;
  // Leaves out RVFI logic and packages.
  bool design_only = true;
};

struct Excluded {
  std::string what;
  std::string reason;
  std::vector<u32> points;
};

// The root of the groups of points that an outside simulator has around the core.
constexpr std::string_view kTestbench = "(testbench)";

// `root` is the folder of the sources.
std::vector<Excluded> apply_scope(const Scope& scope, const std::vector<Point>& points, const std::string& top,
                                  const fs::path& root);

}  // namespace rvscout
