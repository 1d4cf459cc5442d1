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

// By line, from 1: whether it is compiled only when an RVFI macro is defined.
std::vector<bool> trace_lines(const fs::path& file) {
  std::vector<bool> lines(1);
  std::vector<bool> open;  // the conditionals around this line
  const std::string text = fs::is_regular_file(file) ? read_file(file) : "";
  for (std::size_t start = 0, end = 0; start < text.size(); start = end + 1) {
    end = std::min(text.find('\n', start), text.size());
    const std::string_view line = std::string_view(text).substr(start, end - start);
    const auto words =
        line.find('`') != std::string_view::npos ? split(line, " \t\r") : std::vector<std::string_view>{};
    const std::string_view directive = words.empty() ? "" : words[0];
    if ((directive == "`endif" || directive == "`else" || directive == "`elsif") && !open.empty()) open.pop_back();
    if (directive == "`ifdef" || directive == "`ifndef" || directive == "`else" || directive == "`elsif") {
      const bool positive = (directive == "`ifdef" || directive == "`elsif") && words.size() > 1;
      open.push_back(positive && (words[1] == "RVFI" || words[1] == "RISCV_FORMAL"));
    }
    lines.push_back(std::ranges::count(open, true) != 0);
  }
  return lines;
}

}  // namespace

std::vector<Excluded> apply_scope(const Scope& scope, const std::vector<Point>& points, const std::string& top,
                                  const fs::path& root) {
  std::vector<Excluded> all;
  const auto exclude = [&](std::string what, std::string reason, bool keep_if_empty, const auto& applies) {
    Excluded excluded{std::move(what), std::move(reason)};
    for (u32 point = 0; point < points.size(); ++point) {
      if (applies(points[point])) excluded.points.push_back(point);
    }
    if (keep_if_empty || !excluded.points.empty()) all.push_back(std::move(excluded));
  };
  if (scope.design_only) {
    std::map<std::string, std::vector<bool>> files;
    exclude("trace logic", "It only reports on the design", false, [&](const Point& point) {
      if (point.kind == "toggle" && mentions(point.name, ".rvfi_")) return true;
      if (point.file.empty()) return false;
      const auto [file, is_new] = files.try_emplace(point.file);
      if (is_new) file->second = trace_lines(root / point.file);
      return point.line < file->second.size() && file->second[point.line];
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
