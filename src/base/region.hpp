// A range of addresses, and kinds of access to it.
#pragma once

#include "base/bits.hpp"

namespace rvscout {

// Bit values as in a PMP configuration byte.
enum Access : u8 { kRead = 1, kWrite = 2, kFetch = 4, kAnyAccess = 7 };

struct Region {
  u64 base = 0;
  u64 size = 0;
  u8 access = kAnyAccess;

  [[nodiscard]] u64 end() const { return base + size; }
  [[nodiscard]] bool contains(u64 address) const { return address - base < size; }
  [[nodiscard]] bool contains(u64 address, u64 bytes) const { return bytes <= size && address - base <= size - bytes; }
  [[nodiscard]] bool overlaps(u64 address, u64 bytes) const {
    return size != 0 && (contains(address) || base - address < bytes);
  }
  bool operator==(const Region&) const = default;
};

}  // namespace rvscout
