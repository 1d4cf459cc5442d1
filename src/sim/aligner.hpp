// Makes retirements of a core's PCs and register writes, each of which comes in its own time.
// A PC is held back until its register write must have come. Writes to one register come in
// order, but those to different registers need not. Instructions that trap may go unreported.
#pragma once

#include <deque>

#include "sim/referee.hpp"

namespace rvscout {

class Aligner {
 public:
  static constexpr FieldSet kFields{Field::pc_rdata, Field::rd_addr, Field::rd_wdata};

  // Within a cycle, call these in this order.
  void write(u64 reg, u64 value) {
    if (reg != 0) writes_.push_back({reg % 32, value, count_});
  }
  // `now` has the cycle and the count of fetch waits.
  void execute(u64 pc, const Retirement& now, Referee& referee);
  // The next PC is that of an interrupt's handler.
  void interrupt() { interrupted_ = true; }

 private:
  struct RegisterWrite {
    u64 reg = 0;
    u64 value = 0;
    u64 count = 0;  // of the PCs that came before it
  };
  // In instructions, between a PC and its write, either way.
  static constexpr std::size_t kLag = 4;
  // A slow load may be passed by many instructions that write nothing.
  static constexpr std::size_t kLongestLag = 48;

  [[nodiscard]] bool awaits_write(Checker& checker) const;
  void release(const Retirement& now, Referee& referee);

  std::deque<Retirement> waiting_;
  std::deque<RegisterWrite> writes_;
  u64 count_ = 0;
  bool interrupted_ = false;
};

}  // namespace rvscout
