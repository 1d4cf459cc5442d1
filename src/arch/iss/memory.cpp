#include "arch/iss/memory.hpp"

#include <algorithm>

namespace rvscout {

void Memory::clear() {
  recent_.fill({});
  pages_.clear();
}

void Memory::write(u64 address, std::span<const u8> bytes) {
  while (!bytes.empty()) {
    const u64 offset = address % kPageSize;
    const std::size_t count = std::min<u64>(bytes.size(), kPageSize - offset);
    std::memcpy(obtain(address) + offset, bytes.data(), count);
    address += count;
    bytes = bytes.subspan(count);
  }
}

u8* Memory::look_up(u64 number) {
  const auto found = pages_.find(number);
  if (found == pages_.end()) return nullptr;
  recent_[number % recent_.size()] = {number, found->second};
  return found->second;
}

u8* Memory::allocate(u64 number) {
  if (pages_.size() == storage_.size()) storage_.emplace_back();
  Page& page = storage_[pages_.size()];
  page.fill(0);
  pages_.emplace(number, page.data());
  recent_[number % recent_.size()] = {number, page.data()};
  return page.data();
}

}  // namespace rvscout
