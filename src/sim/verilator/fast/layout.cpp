#include "sim/verilator/fast/layout.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "harness/marks.hpp"

namespace rvscout::fast {

using harness::kChunk;

std::optional<u32> Layout::add(const Watch& watch, bool two_way, std::optional<u32> segment) {
  const auto [entry, is_new] = numbers_.try_emplace(watch.word, words_.size());
  if (is_new) words_.emplace_back();
  Word& word = words_[entry->second];
  word.mask |= watch.mask;
  if (segment) word.segments.insert(*segment);
  two_way_ = two_way;
  u32 counter = watch.counter;
  for (u64 rest = watch.mask; rest != 0; rest &= rest - 1) {
    for (const bool falling : {true, false}) {
      const Bit bit{entry->second, static_cast<u32>(std::countr_zero(rest)), falling};
      if ((two_way || !falling) && bits_.try_emplace(counter++, bit).first->second != bit) return std::nullopt;
    }
  }
  return entry->second;
}

bool Layout::consistent() const {
  return std::ranges::none_of(flags_, [&](const auto& flag) { return bits_.contains(flag.first); });
}

void Layout::arrange() {
  order_.resize(words_.size());
  std::iota(order_.begin(), order_.end(), 0);
  std::ranges::stable_sort(order_, [&](u32 a, u32 b) {
    const Word& x = words_[a];
    const Word& y = words_[b];
    return x.segments != y.segments ? x.segments < y.segments : x.bytes() > y.bytes();
  });
  u32 size = 0;
  for (const u32 number : order_) {
    Word& word = words_[number];
    word.offset = align_up(size, word.bytes());
    size = word.offset + word.bytes();
    const u32 chunk = word.offset / kChunk;
    for (const u32 segment : word.segments) {
      auto& ranges = ranges_[segment];
      if (ranges.empty() || ranges.back().second < chunk) ranges.emplace_back(chunk, chunk);
      ranges.back().second = chunk + 1;
    }
  }
  chunks_ = size / kChunk + 1;
}

std::string Layout::look_for_changes(std::optional<u32> segment) const {
  std::string text;
  for (const auto& [first, end] : segment ? ranges_.at(*segment) : std::vector<std::pair<u32, u32>>{{0, chunks_}}) {
    text += fmt::format("vlSelf->marks.look({}, {});", first, end);
  }
  return text;
}

std::string Layout::declaration() const {
  std::string text = "struct RvscoutWords {\n";
  for (const u32 number : order_) text += fmt::format("  uint{}_t w{};\n", 8 * words_[number].bytes(), number);
  return text + fmt::format("}};\nusing RvscoutMarks = rvscout::harness::Marks<RvscoutWords, {}, {}, {}>;\n", chunks_,
                            flags_.size() + 1, two_way_);
}

std::string Layout::table(std::string_view array) const {
  std::string text = fmt::format("#define COUNTERS {}\nconst Mark kMarks[] = {{\n", array);
  for (const auto& [counter, bit] : bits_) {
    text += fmt::format("{{{}, Mark::{}, {}}},\n", counter, bit.falling ? "fell" : "rose",
                        8 * words_[bit.word].offset + bit.index);
  }
  for (const auto& [counter, number] : flags_) text += fmt::format("{{{}, Mark::flag, {}}},\n", counter, number);
  return text + "};\n";
}

}  // namespace rvscout::fast
