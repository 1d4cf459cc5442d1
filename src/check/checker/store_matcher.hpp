// Matches the writes on the bus to the stores that retired, byte by byte. Either may come first,
// and writes to different bytes may pass each other.
#pragma once

#include <optional>
#include <vector>

#include "base/bits.hpp"

namespace rvscout {

// Up to eight bytes: bit n of `mask` says that byte n of `data` goes to `address + n`.
struct Write {
  u64 address = 0;
  u64 data = 0;
  u8 mask = 0;
  u64 pc = 0;            // of a store
  u32 bits = 0;          // of a store
  u64 age = 0;           // retirements so far
  bool is_late = false;  // the bus showed it after the write that ends the program
};

class StoreMatcher {
 public:
  // One side may be absent. Both are in the same aligned double word.
  struct Difference {
    std::optional<Write> stored;
    std::optional<Write> written;
  };

  void clear() {
    stored_.clear();
    written_.clear();
  }

  std::optional<Difference> add_store(const Write& store);
  std::optional<Difference> add_bus_write(const Write& write);

  // These forget unmatched writes: the late ones, and the bytes that this store would match.
  void excuse_late_writes();
  void excuse(const Write& store);

  [[nodiscard]] bool settled() const { return stored_.empty() && written_.empty(); }
  [[nodiscard]] bool has_bus_write() const { return !written_.empty(); }
  [[nodiscard]] std::size_t unmatched_stores() const { return stored_.size(); }
  // The oldest store or write that is still unmatched, if its age is below `age`.
  [[nodiscard]] std::optional<Difference> unmatched(u64 age) const;

 private:
  std::optional<Difference> add(const Write& write, bool is_store);
  std::optional<Difference> add_aligned(Write write, bool is_store);

  std::vector<Write> stored_;
  std::vector<Write> written_;
};

}  // namespace rvscout
