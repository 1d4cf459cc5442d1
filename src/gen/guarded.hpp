// The contents of the guarded area: data in its first half, then code that returns through the
// link register from wherever it is entered, then room for one-off routines. A fetch that faults
// also resumes at the link register, so the program goes on whatever the area allows.
#pragma once

#include <vector>

#include "gen/data.hpp"

namespace rvscout {

class GuardedArea {
 public:
  GuardedArea(Emitter& emitter, const Layout& layout, DataPool& data, const Op* short_nop)
      : emitter_(emitter), layout_(layout), data_(data), short_nop_(short_nop) {}
  void begin() { entries_.clear(); }

  [[nodiscard]] bool exists() const { return layout_.guarded.size != 0; }

  // These favour addresses on and next to the edges of PMP regions and bus errors.
  u64 data_address(unsigned size, bool misaligned, bool stores, Rng& rng);
  u64 code_address(Rng& rng);

  // Room for a routine of one 32-bit instruction and a return, which lies on a multiple of
  // `alignment`. The result is 0 if no room is left.
  u64 routine_address(u64 alignment, Rng& rng);
  void write_routine(u64 address, const Instruction& instruction);

 private:
  void fill(Rng& rng);
  u64 near_an_edge(Region part, Rng& rng) const;
  [[nodiscard]] Instruction return_instruction() const { return {emitter_.basics.jalr, 0, layout_.link}; }
  [[nodiscard]] Region quarters(u64 first, u64 count) const {
    return {layout_.guarded.base + first * (layout_.guarded.size / 4), count * (layout_.guarded.size / 4)};
  }

  Emitter& emitter_;
  const Layout& layout_;
  DataPool& data_;
  const Op* short_nop_;       // This is null without compressed instructions.
  std::vector<u64> entries_;  // This is empty until the area is first used.
  u64 next_routine_ = 0;
};

}  // namespace rvscout
