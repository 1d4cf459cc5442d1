// Where the fast path keeps the watched words and its marks: see harness/marks.hpp.
#pragma once

#include <bit>
#include <map>
#include <set>

#include "sim/verilator/fast/blocks.hpp"

namespace rvscout::fast {

// A segment is a stretch of code that sets each watched bit at most once, and then looks for
// changes. Words are grouped by the segments that set them, so that a segment looks only at its own.
class Layout {
 public:
  // Returns the word's number. `segment` is absent for code that runs only at power-on.
  // Nothing if the watch contradicts an earlier one.
  std::optional<u32> add(const Watch& watch, bool two_way, std::optional<u32> segment);
  // The number of the flag that stands in for a counter.
  u32 flag(u32 counter) { return flags_.try_emplace(counter, flags_.size()).first->second; }
  // Whether each counter has one mark.
  [[nodiscard]] bool consistent() const;
  [[nodiscard]] u64 watched_bits(u32 word) const { return words_[word].mask; }

  // Call after the last `add`.
  void arrange();

  // These give C++.
  [[nodiscard]] std::string look_for_changes(std::optional<u32> segment) const;
  [[nodiscard]] std::string declaration() const;
  [[nodiscard]] std::string table(std::string_view array) const;

 private:
  struct Word {
    u64 mask = 0;
    std::set<u32> segments;
    u32 offset = 0;
    [[nodiscard]] u32 bytes() const { return std::bit_ceil((std::bit_width(mask) + 7U) / 8U); }
  };
  struct Bit {
    u32 word = 0;
    u32 index = 0;
    bool falling = false;
    bool operator==(const Bit&) const = default;
  };

  std::map<std::string, u32> numbers_;
  std::vector<Word> words_;
  std::map<u32, Bit> bits_;   // by counter
  std::map<u32, u32> flags_;  // by counter
  bool two_way_ = false;
  std::vector<u32> order_;
  std::map<u32, std::vector<std::pair<u32, u32>>> ranges_;  // of chunks, by segment
  u32 chunks_ = 0;
};

}  // namespace rvscout::fast
