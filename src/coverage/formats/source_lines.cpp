#include "coverage/formats/source_lines.hpp"

#include "coverage/formats/lines.hpp"
#include "coverage/formats/verilator_file.hpp"

namespace rvscout {

std::vector<u32> lines_of(const Point& point) {
  const bool is_code = point.kind == "line" || point.kind == "statement" || point.kind == "block" ||
                       (point.kind == "branch" && !point.key.empty());
  if (!is_code || point.file.empty() || point.line == 0) return {};
  std::vector<u32> lines{point.line};
  // As in 28-30,32. The bound keeps a damaged range from taking all the memory.
  constexpr std::size_t kMostLines = 10'000;
  for (std::string_view ranges = VerilatorKey(point.key).lines; !ranges.empty();) {
    std::string_view range = take_until(ranges, ',');
    const u32 first = number_in<u32>(take_until(range, '-')).value_or(0);
    const u32 last = number_in<u32>(range).value_or(first);
    for (u32 line = first; line != 0 && line <= last && lines.size() < kMostLines; ++line) lines.push_back(line);
  }
  std::ranges::sort(lines);
  lines.erase(std::unique(lines.begin(), lines.end()), lines.end());
  return lines;
}

std::string_view label_of(const Point& point) {
  std::string_view name = point.name;
  take_until(name, ' ');
  if (point.group.empty()) return name;
  return take_prefix(name, point.group) && !name.empty() ? name.substr(1) : std::string_view();
}

}  // namespace rvscout
