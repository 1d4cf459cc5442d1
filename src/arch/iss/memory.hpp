// Sparse little-endian memory. Bytes that were never written read as zero.
#pragma once

#include <tsl/robin_map.h>

#include <array>
#include <bit>
#include <cstring>
#include <deque>
#include <span>

#include "base/bits.hpp"

namespace rvscout {

static_assert(std::endian::native == std::endian::little);

class Memory {
 public:
  Memory() = default;
  Memory(const Memory&) = delete;
  Memory& operator=(const Memory&) = delete;
  ~Memory() = default;

  // Forgets the contents, and keeps the storage for the next program.
  void clear();

  // `size` is from 1 to 8.
  u64 read(u64 address, unsigned size) {
    const u64 offset = address % kPageSize;
    if (offset + size > kPageSize) [[unlikely]] {
      const unsigned first = kPageSize - offset;
      return read(address, first) | read(address + first, size - first) << (8 * first);
    }
    const u8* page = find(address);
    u64 value = 0;
    if (page != nullptr) std::memcpy(&value, page + offset, sizeof value);
    return value & low_mask(8 * size);
  }

  void write(u64 address, unsigned size, u64 value) {
    const u64 offset = address % kPageSize;
    if (offset + size > kPageSize) [[unlikely]] {
      const unsigned first = kPageSize - offset;
      write(address, first, value);
      return write(address + first, size - first, value >> (8 * first));
    }
    u8* at = obtain(address) + offset;
    u64 merged = 0;
    std::memcpy(&merged, at, sizeof merged);
    merged ^= (merged ^ value) & low_mask(8 * size);
    std::memcpy(at, &merged, sizeof merged);
  }

  void write(u64 address, std::span<const u8> bytes);

 private:
  // Small, because programs are scattered. The spare bytes let any access move a whole word.
  static constexpr u64 kPageSize = 512;
  using Page = std::array<u8, kPageSize + sizeof(u64)>;

  struct Recent {
    u64 number = ~u64{0};
    u8* page = nullptr;
  };

  u8* find(u64 address) {
    const u64 number = address / kPageSize;
    const Recent& recent = recent_[number % recent_.size()];
    return recent.number == number ? recent.page : look_up(number);
  }
  u8* obtain(u64 address) {
    u8* page = find(address);
    return page != nullptr ? page : allocate(address / kPageSize);
  }
  u8* look_up(u64 number);
  u8* allocate(u64 number);

  std::array<Recent, 64> recent_{};
  tsl::robin_map<u64, u8*, Scramble> pages_;
  std::deque<Page> storage_;
};

}  // namespace rvscout
