// The addresses that loads and stores use. Memory gets its first contents when it is first chosen.
#pragma once

#include <vector>

#include "gen/emitter.hpp"
#include "gen/layout.hpp"

namespace rvscout {

class DataPool {
 public:
  // A block is aligned to half its size, so that half of the blocks lie across two cache lines.
  static constexpr u64 kBlockSize = 64;
  struct Block {
    u64 address = 0;
    bool stored_to = false;
  };

  DataPool(Emitter& emitter, const Layout& layout) : emitter_(emitter), layout_(layout) {}
  void begin(u64 code_size);

  // Returns an address where `size` bytes can be read and written in every mode.
  u64 address(const Item& item, unsigned size, bool misaligned, bool stores, Rng& rng);

  // Returns the first of `count` addresses that lie `stride` apart and have 8 bytes each, or 0 if there is no room.
  u64 walk(u64 stride, u64 count, ValueKind values, Rng& rng);

  // Finds room for an access that another program made, at the same address if that is free. Bytes that
  // no earlier access has set are filled from `contents`.
  std::optional<u64> pin(u64 address, unsigned size, u64 contents);

  // Gives a range of whole double words its first contents.
  void fill(Region range, ValueKind values, Rng& rng);

  [[nodiscard]] const std::vector<Block>& blocks() const { return blocks_; }

 private:
  struct Place {
    u32 block = 0;
    u32 offset = 0;
  };

  u32 choose_block(const Item& item, Rng& rng);
  std::optional<Region> claim(u64 hint, u64 size, u64 alignment);

  Emitter& emitter_;
  const Layout& layout_;
  std::vector<Block> blocks_;
  std::vector<std::pair<Region, u64>> pinned_;  // Each pinned range, and the address that it has now.
  std::array<Place, 4> recent_{};               // The latest place comes first.
  u64 budget_ = 0;                              // The bytes that data may still take.
};

}  // namespace rvscout
