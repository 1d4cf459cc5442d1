// A set of points, by number.
#pragma once

#include <bit>
#include <vector>

#include "base/bits.hpp"

namespace rvscout {

struct HitSet {
  std::vector<u64> words;

  HitSet() = default;
  explicit HitSet(std::size_t points) : words((points + 63) / 64) {}

  void add(std::size_t point) { words[point / 64] |= bit(point % 64); }
  void add(const HitSet& other) {
    for (std::size_t i = 0; i < other.words.size(); ++i) words[i] |= other.words[i];
  }
  void clear() { std::fill(words.begin(), words.end(), 0); }
  [[nodiscard]] bool has(std::size_t point) const { return has_bit(words[point / 64], point % 64); }
  [[nodiscard]] std::size_t count() const {
    std::size_t total = 0;
    for (const u64 word : words) total += std::popcount(word);
    return total;
  }

  template <class Visit>
  void for_each(Visit&& visit) const {
    for (std::size_t i = 0; i < words.size(); ++i) {
      for (u64 word = words[i]; word != 0; word &= word - 1) visit(64 * i + std::countr_zero(word));
    }
  }

  // Visits the points that `other` lacks. `visit` may add to `other`.
  template <class Visit>
  void for_each_outside(const HitSet& other, Visit&& visit) const {
    for (std::size_t i = 0; i < words.size(); ++i) {
      for (u64 word = words[i] & ~other.words[i]; word != 0; word &= word - 1) visit(64 * i + std::countr_zero(word));
    }
  }

  friend HitSet operator&(HitSet a, const HitSet& b) {
    for (std::size_t i = 0; i < a.words.size(); ++i) a.words[i] &= b.words[i];
    return a;
  }
  friend HitSet operator-(HitSet a, const HitSet& b) {
    for (std::size_t i = 0; i < a.words.size(); ++i) a.words[i] &= ~b.words[i];
    return a;
  }
  bool operator==(const HitSet&) const = default;
};

}  // namespace rvscout
