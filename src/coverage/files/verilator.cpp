// Verilator's coverage.dat: a line for each point, with its key and its count.
#include <tsl/robin_map.h>

#include "coverage/files/formats.hpp"
#include "coverage/verilator_file.hpp"

namespace rvscout {

void read_verilator(Lines lines, Table& table) {
  // A key that comes again is the same point, as in files that were joined end to end.
  std::vector<std::pair<std::string_view, u64>> points;
  tsl::robin_map<std::string_view, u32, std::hash<std::string_view>, std::equal_to<>,
                 std::allocator<std::pair<std::string_view, u32>>, true>
      numbers(lines.rest().size() / 128);
  for (std::string_view line; lines.next(line);) {
    line = unindented(line);
    if (line.empty() || line.starts_with('#')) continue;
    const std::size_t end = take_prefix(line, "C '") ? line.rfind("' ") : std::string_view::npos;
    const auto count = end != std::string_view::npos ? number_in(unindented(line.substr(end + 2))) : std::nullopt;
    if (!count || line.find('\2') > end) lines.expected("a point of a Verilator coverage file, as in C '...' 12");
    const auto [entry, is_new] = numbers.try_emplace(line.substr(0, end), points.size());
    if (is_new) points.emplace_back(entry->first, 0);
    points[entry->second].second = add_counts(points[entry->second].second, *count);
  }

  Section* section = nullptr;
  for (const auto& [text, count] : points) {
    const VerilatorKey key(text);
    if (section == nullptr || section->kind != key.kind || section->group != key.group()) {
      section = &table.section(key.kind, {std::string(key.group()), std::string(key.module), true});
    }
    table.add(*section, 0, count, {text});
  }
}

}  // namespace rvscout
