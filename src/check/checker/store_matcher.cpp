#include "check/checker/store_matcher.hpp"

#include <algorithm>

namespace rvscout {

using Difference = StoreMatcher::Difference;

std::optional<Difference> StoreMatcher::add_store(const Write& store) { return add(store, true); }
std::optional<Difference> StoreMatcher::add_bus_write(const Write& write) { return add(write, false); }

std::optional<Difference> StoreMatcher::add(const Write& write, bool is_store) {
  const unsigned offset = write.address % 8;
  Write part = write;
  part.address -= offset;
  part.mask <<= offset;
  part.data <<= 8 * offset;
  if (auto difference = add_aligned(part, is_store)) return difference;
  part.mask = write.mask >> (8 - offset);
  if (part.mask == 0) return std::nullopt;
  part.address += 8;
  part.data = write.data >> (64 - 8 * offset);
  return add_aligned(part, is_store);
}

std::optional<Difference> StoreMatcher::add_aligned(Write write, bool is_store) {
  std::vector<Write>& others = is_store ? written_ : stored_;
  for (Write& other : others) {
    const u8 common = other.address == write.address ? other.mask & write.mask : 0;
    if (((other.data ^ write.data) & byte_mask(common)) != 0) {
      return is_store ? Difference{write, other} : Difference{other, write};
    }
    other.mask ^= common;
    write.mask ^= common;
  }
  std::erase_if(others, [](const Write& other) { return other.mask == 0; });
  if (write.mask != 0) (is_store ? stored_ : written_).push_back(write);
  return std::nullopt;
}

void StoreMatcher::excuse_late_writes() {
  std::erase_if(written_, [](const Write& write) { return write.is_late; });
}

void StoreMatcher::excuse(const Write& store) {
  for (unsigned byte = 0; byte < 8; ++byte) {
    const u64 lane = (store.address + byte) % 8;
    const auto match = std::ranges::find_if(written_, [&](const Write& write) {
      return write.address + lane == store.address + byte && has_bit(write.mask, lane) &&
             static_cast<u8>(write.data >> 8 * lane) == static_cast<u8>(store.data >> 8 * byte);
    });
    if (has_bit(store.mask, byte) && match != written_.end()) match->mask ^= 1U << lane;
  }
  std::erase_if(written_, [](const Write& write) { return write.mask == 0; });
}

std::optional<Difference> StoreMatcher::unmatched(u64 age) const {
  Difference difference;
  if (!stored_.empty() && stored_[0].age < age) difference.stored = stored_[0];
  if (!written_.empty() && written_[0].age < age) difference.written = written_[0];
  if (difference.stored && !written_.empty()) difference.written = written_[0];
  if (difference.written && !stored_.empty()) difference.stored = stored_[0];
  if (difference.stored || difference.written) return difference;
  return std::nullopt;
}

}  // namespace rvscout
