#include "sim/verilator/counters.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <map>
#include <unordered_map>
#include <utility>

#include "coverage/formats/verilator_file.hpp"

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

using harness::Record;

// The place of the record that lies `count` after this one, in bits.
std::uintptr_t bit_address(const Record& record, unsigned count = 0) {
  return 8 * reinterpret_cast<std::uintptr_t>(record.data) + record.bit + std::uintptr_t{count} * record.bits;
}

// The most records of each size that `gather` takes at once.
unsigned longest_run(const Record& record) { return record.bits == 1 ? 56 : record.bits == 8 ? 8 : 64; }

// One bit for each record that is not zero.
u64 gather(const Record& first, unsigned length) {
  u64 word = 0;
  if (first.bits == 32) {
    for (unsigned i = 0; i < length; ++i) word |= u64{static_cast<const u32*>(first.data)[i] != 0} << i;
    return word;
  }
  std::memcpy(&word, first.data, sizeof word);
  return (first.bits == 1 ? word >> first.bit : pack_flags(word)) & low_mask(length);
}

}  // namespace

void Counters::add(const Record& record, std::span<const char* const> fields) {
  runs_.push_back({record, static_cast<u32>(points_.size())});
  points_.push_back(verilator_point(fields));
}

void Counters::finish(const fs::path& root, void (*clear_marks)()) {
  clear_marks_ = clear_marks;
  number_points();
  name_points(root);
  find_runs();
  HitSet hits(points_.size());
  std::vector<u64> counts(points_.size());
  collect(hits, counts);
  hits.for_each([&](std::size_t point) {
    if (points_[point].kind != "toggle") initial_.emplace_back(point, counts[point]);
  });
}

// Merges the registrations of each point. Rising toggles go last, which makes for long runs.
void Counters::number_points() {
  std::stable_partition(runs_.begin(), runs_.end(),
                        [&](const Run& run) { return !points_[run.point].name.ends_with("0->1"); });
  std::vector<Point> merged;
  merged.reserve(points_.size());
  std::unordered_map<std::string_view, u32> by_key(points_.size());
  for (Run& run : runs_) {
    const Point& point = merged.emplace_back(std::move(points_[run.point]));
    const auto [entry, is_new] = by_key.try_emplace(point.key, merged.size() - 1);
    if (!is_new) merged.pop_back();
    run.point = entry->second;
  }
  points_ = std::move(merged);
}

void Counters::find_runs() {
  std::vector<u32*> counters;
  std::vector<Run> joined;
  for (const Run& run : runs_) {
    if (run.first.bits == 32) counters.push_back(static_cast<u32*>(run.first.data));
    Run* last = joined.empty() ? nullptr : &joined.back();
    if (last != nullptr && run.point == last->point + last->length && run.point % 64 != 0 &&
        run.first.bits == last->first.bits && last->length < longest_run(run.first) &&
        bit_address(run.first) == bit_address(last->first, last->length)) {
      ++last->length;
    } else {
      joined.push_back(run);
    }
  }
  runs_ = std::move(joined);
  std::ranges::stable_sort(runs_, {}, [](const Run& run) { return run.first.bits; });

  std::ranges::sort(counters);
  for (u32* counter : counters) {
    if (arrays_.empty() || counter > arrays_.back().data() + arrays_.back().size()) arrays_.emplace_back(counter, 0);
    arrays_.back() = {arrays_.back().data(), counter + 1};
  }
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
  clear_marks_();
}

void Counters::restart() {
  zero();
  restarted_ = true;
}

void Counters::collect(HitSet& hits, std::span<u64> counts) {
  for (const Run& run : runs_) {
    hits.words[run.point / 64] |= gather(run.first, run.length) << run.point % 64;
    if (counts.empty() || run.first.bits != 32) continue;
    for (u32 i = 0; i < run.length; ++i) counts[run.point + i] += static_cast<const u32*>(run.first.data)[i];
  }
  zero();
  if (!std::exchange(restarted_, false)) return;
  for (const auto& [point, count] : initial_) {
    hits.add(point);
    if (!counts.empty()) counts[point] += count;
  }
}

}  // namespace rvscout
