#include "coverage/model/scope.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/text.hpp"

namespace rvscout {
namespace {

bool matches(const std::vector<std::string>& patterns, const std::string& text) {
  return std::ranges::any_of(patterns, [&](const std::string& pattern) { return matches_pattern(pattern, text); });
}

bool selects(const Selection& selection, const Point& point) {
  return matches(selection.points, point.name) ||
         (!point.file.empty() && (matches(selection.files, point.file) || matches(selection.modules, point.module)));
}

std::string describe(const Selection& selection) {
  std::vector<std::string> all = selection.files;
  all.insert(all.end(), selection.modules.begin(), selection.modules.end());
  all.insert(all.end(), selection.points.begin(), selection.points.end());
  return fmt::format("{}", fmt::join(all, ", "));
}

// An outside simulator may name a file by another path than Verilator does.
std::set<u32> lines_in(const SourceLines& all, const fs::path& root, const std::string& file) {
  std::set<u32> found;
  for (const auto& [name, lines] : all) {
    std::error_code absent;
    if (name == file || fs::equivalent(root / name, root / file, absent)) found.insert(lines.begin(), lines.end());
  }
  return found;
}

}  // namespace

std::vector<Excluded> apply_scope(const Scope& scope, const std::vector<Point>& points, const std::string& top,
                                  const fs::path& root, const SourceLines& trace_lines) {
  std::vector<Excluded> all;
  const auto exclude = [&](std::string what, std::string reason, bool keep_if_empty, const auto& applies) {
    Excluded excluded{std::move(what), std::move(reason)};
    for (u32 point = 0; point < points.size(); ++point) {
      if (applies(points[point])) excluded.points.push_back(point);
    }
    if (keep_if_empty || !excluded.points.empty()) all.push_back(std::move(excluded));
  };
  if (scope.design_only) {
    SourceLines files;
    exclude("trace logic", "It only reports on the design", false, [&](const Point& point) {
      if (point.kind == "toggle" && mentions(point.name, ".rvfi_")) return true;
      if (point.file.empty()) return false;
      const auto [file, is_new] = files.try_emplace(point.file);
      if (is_new) file->second = lines_in(trace_lines, root, point.file);
      return file->second.contains(point.line);
    });
    const auto lies_in = [](const Point& point, std::string_view instance) {
      return std::string_view(point.group).substr(0, point.group.find('.')) == instance;
    };
    exclude("the testbench", "It is no part of the core", false,
            [&](const Point& point) { return !point.is_functional() && lies_in(point, kTestbench); });
    // Verilator keeps every function of a package, whether or not anything calls it.
    exclude("packages", "They are libraries, of which a design uses a part", false, [&](const Point& point) {
      return !point.file.empty() && !lies_in(point, top) && !lies_in(point, kTestbench);
    });
  }
  if (!scope.includes.empty()) {
    std::vector<std::string> kept(scope.includes.size());
    std::ranges::transform(scope.includes, kept.begin(), describe);
    exclude(fmt::format("all but {}", fmt::join(kept, ", ")), scope.includes[0].reason, true, [&](const Point& point) {
      return !point.file.empty() &&
             std::ranges::none_of(scope.includes, [&](const Selection& each) { return selects(each, point); });
    });
  }
  for (const Selection& each : scope.excludes) {
    exclude(describe(each), each.reason, true, [&](const Point& point) { return selects(each, point); });
  }
  return all;
}

}  // namespace rvscout
