#include "check/store_matcher.hpp"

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
