#include "sim/counters.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "coverage/verilator_file.hpp"

namespace rvscout {
namespace {

// Each line, with its runs of spaces made one.
std::vector<std::string> tidy_lines(const fs::path& file) {
  std::vector<std::string> lines(1);
  if (!fs::is_regular_file(file)) return lines;
  bool gap = false;
  for (const char letter : read_file(file)) {
    if (letter == '\n') lines.emplace_back();
    const bool space = std::isspace(static_cast<unsigned char>(letter)) != 0;
    if (!space && gap && !lines.back().empty()) lines.back() += ' ';
    if (!space) lines.back() += letter;
    gap = space;
  }
  return lines;
}

}  // namespace

void Counters::add(u32* counter, std::span<const char* const> fields) {
  Point point = verilator_point(fields);
  const auto [entry, is_new] = by_key_.try_emplace(point.key, points_.size());
  if (is_new) points_.push_back(std::move(point));
  sources_.push_back({counter, entry->second});
}

void Counters::finish(const fs::path& root) {
  by_key_ = {};
  name_points(root);
  std::ranges::sort(sources_, {}, &Source::counter);
  for (const Source& source : sources_) {
    u32* end = arrays_.empty() ? nullptr : arrays_.back().data() + arrays_.back().size();
    if (source.counter + 1 == end) continue;
    if (source.counter != end) arrays_.emplace_back(source.counter, 0);
    arrays_.back() = {arrays_.back().data(), source.counter + 1};
    if (*source.counter != 0) initial_.emplace_back(source.counter, *source.counter);
  }
  std::ranges::stable_sort(sources_, {}, &Source::point);
}

// A toggle is known by its signal. Anything else is known by the text of its line, and by its
// place among the points of that instance that share the text.
void Counters::name_points(const fs::path& root) {
  std::map<std::string, std::vector<std::string>> files;
  std::unordered_map<std::string, unsigned> seen;
  for (Point& point : points_) {
    if (point.kind != "toggle") {
      const auto [file, is_new] = files.try_emplace(point.file);
      if (is_new) file->second = tidy_lines(root / point.file);
      if (point.line - 1 < file->second.size()) point.name += " @ " + file->second[point.line - 1];
    }
    if (const unsigned count = ++seen[point.name]; count > 1) point.name += fmt::format(" #{}", count);
  }
}

void Counters::zero() {
  for (const std::span<u32> array : arrays_) std::ranges::fill(array, 0);
}

void Counters::restart() {
  zero();
  for (const auto& [counter, value] : initial_) *counter = value;
}

void Counters::collect(HitSet& hits, std::span<u64> counts) {
  for (const Source& source : sources_) {
    hits.words[source.point / 64] |= u64{*source.counter != 0} << source.point % 64;
  }
  if (!counts.empty()) {
    for (const Source& source : sources_) counts[source.point] += *source.counter;
  }
  zero();
}

}  // namespace rvscout
