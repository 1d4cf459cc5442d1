// What a model on the fast path records in place of Verilator's counters.
#pragma once

#include <cstdint>
#include <cstring>

namespace rvscout::harness {

constexpr unsigned kChunk = 32;  // bytes that are compared at once

// What stands in for one of Verilator's counters: a bit of `rose` or `fell`, or a byte of `flags`.
struct Mark {
  enum Kind : std::uint8_t { rose, fell, flag };
  std::uint32_t counter;
  Kind kind;
  std::uint32_t index;
};

// Where Verilator does not tell rising from falling, `rose` records both.
template <class Words, unsigned Chunks, unsigned Flags, bool TwoWay>
struct Marks {
  using Chunk __attribute__((vector_size(kChunk), may_alias)) = std::uint64_t;

  union {
    Words now;
    Chunk chunks[Chunks];
  };
  Chunk before[Chunks];
  Chunk rose[Chunks];
  Chunk fell[Chunks];
  bool flags[Flags + 8];  // padded, as they are read eight at a time

  void look(unsigned first, unsigned end) {
    for (unsigned i = first; i < end; ++i) {
      const Chunk value = chunks[i];
      if constexpr (TwoWay) {
        rose[i] |= value & ~before[i];
        fell[i] |= ~value & before[i];
      } else {
        rose[i] |= value ^ before[i];
      }
      before[i] = value;
    }
  }

  void clear() {
    std::memset(rose, 0, sizeof rose);
    std::memset(fell, 0, sizeof fell);
    std::memset(flags, 0, sizeof flags);
  }
};

}  // namespace rvscout::harness
