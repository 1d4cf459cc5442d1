// Random numbers that are the same on every standard library. Seeding costs nothing, so each
// drafted instruction can own a stream.
#pragma once

#include <bit>
#include <iterator>

#include "base/bits.hpp"

namespace rvscout {

// A probability in 255ths: 0 is never and 255 is always.
using Odds = u8;

// SplitMix64.
class Rng {
 public:
  explicit Rng(u64 seed = 0) : state_(seed) {}

  // Stream number `index` of `seed`, unrelated to its neighbours.
  static Rng stream(u64 seed, u64 index) { return Rng(Rng(Rng(seed).next() ^ index).next()); }

  u64 next() {
    u64 z = state_ += 0x9e3779b97f4a7c15;
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
    z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
    return z ^ (z >> 31);
  }

  // Uniform in [0, bound).
  u64 below(u64 bound) { return static_cast<u64>((u128{next()} * bound) >> 64); }
  // Uniform in [low, high].
  i64 between(i64 low, i64 high) { return low + static_cast<i64>(below(high - low + 1)); }
  // Uniform in [0, 1).
  double unit() { return static_cast<double>(next() >> 11) * 0x1p-53; }

  bool one_in(u64 n) { return below(n) == 0; }
  bool chance(Odds odds) { return below(255) < odds; }

  template <class Range>
  decltype(auto) pick(const Range& range) {
    return *(std::begin(range) + below(std::size(range)));
  }
  template <class T>
  T one_of(std::initializer_list<T> choices) {
    return pick(choices);
  }

  // The index of one set bit of a mask that is not zero, each equally likely.
  unsigned pick_bit(u32 mask) {
    for (int tries = 0; tries < 4; ++tries) {
      const auto index = static_cast<unsigned>(next() >> 59);
      if (has_bit(mask, index)) return index;
    }
    for (u64 skip = below(std::popcount(mask)); skip > 0; --skip) mask &= mask - 1;
    return std::countr_zero(mask);
  }

 private:
  u64 state_;
};

}  // namespace rvscout
