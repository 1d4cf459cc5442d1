// Makes retirements of a core's PCs and register writes, each of which comes in its own time.
// A PC is held back until its register write must have come. Writes to one register come in
// order, but those to different registers need not.
#pragma once

#include <deque>
#include <utility>

#include "check/checker/checker.hpp"
#include "check/judge/events.hpp"

namespace rvscout {

class Aligner {
 public:
  void add(const event::RegisterWritten& write) {
    if (write.reg != 0) writes_.push_back({static_cast<u8>(write.reg % 32), write.value, count_});
  }
  void add(const event::Executed& executed) {
    waiting_.push_back({executed, std::exchange(interrupted_, false)});
    ++count_;
  }
  void add(const event::Interrupted& /*interrupted*/) { interrupted_ = true; }

  // Makes the retirement of the oldest PC, if its write can no longer be on its way.
  bool release(Checker& checker, Retirement& retirement);
  // The model has confirmed that the last retirement wrote its register. Otherwise, the write that
  // it was given belongs to a later one.
  void use_up_write(const Retirement& retirement);
  // A write that is too old to belong to any PC that is still to come.
  [[nodiscard]] std::optional<RegisterWrite> stray_write() const;

 private:
  struct WaitingPc {
    event::Executed executed;
    bool enters_handler = false;
  };
  struct WaitingWrite {
    u8 reg = 0;
    u64 value = 0;
    u64 count = 0;  // of the PCs that came before it
  };
  // In instructions, between a PC and its write, either way.
  static constexpr std::size_t kLag = 4;
  // A slow load may be passed by many instructions that write nothing.
  static constexpr std::size_t kLongestLag = 48;

  std::deque<WaitingPc> waiting_;
  std::deque<WaitingWrite> writes_;
  u64 count_ = 0;
  bool interrupted_ = false;
};

}  // namespace rvscout
