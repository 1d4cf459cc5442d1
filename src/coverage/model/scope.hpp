// Which points a run counts.
#pragma once

#include <map>
#include <set>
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

// Line numbers by file. A file's name is absolute, or relative to the folder of the sources.
using SourceLines = std::map<std::string, std::set<u32>>;

// `root` is the folder of the sources, and `trace_lines` are those that only an RVFI macro brings in.
std::vector<Excluded> apply_scope(const Scope& scope, const std::vector<Point>& points, const std::string& top,
                                  const fs::path& root, const SourceLines& trace_lines = {});

}  // namespace rvscout
