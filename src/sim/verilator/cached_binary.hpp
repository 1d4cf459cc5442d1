// Compiled files in the cache. A crash or a full disk can cut one short, and loading that would kill
// the process. So each ends with a digest of the rest, which linkers and loaders ignore.
#pragma once

#include "base/files.hpp"

namespace rvscout {

// Copies the file into the cache, where it appears whole.
inline void cache_binary(const fs::path& made, const fs::path& cached) {
  const std::string bytes = read_file(made, ~u64{0});
  write_file(cached, bytes + digest(bytes));
}

// Whether it is there, and is as it was made.
inline bool is_intact(const fs::path& cached) {
  if (!fs::is_regular_file(cached)) return false;
  const std::string bytes = read_file(cached, ~u64{0});
  const std::size_t size = bytes.size() - std::min(bytes.size(), digest("").size());
  return bytes.substr(size) == digest(std::string_view(bytes).substr(0, size));
}

}  // namespace rvscout
