// What timing allows. A core acts on its pins and its cycle counter some way ahead of the
// retirement that shows it, so each question is asked of a window of recent cycles.
#pragma once

#include <array>
#include <deque>
#include <optional>

#include "arch/profile/profile.hpp"

namespace rvscout {

class Timing {
 public:
  explicit Timing(const Profile& profile) : profile_(profile) {}
  void reset(u64 cycle);

  void set_lines(LineSet lines, u64 cycle);
  // Moves the window on. `enabled` holds the lines that could have interrupted the instruction.
  void retire(u64 cycle, LineSet enabled);

  // The lines that were the most urgent of the enabled ones at some moment.
  [[nodiscard]] LineSet takeable(LineSet enabled) const;
  [[nodiscard]] LineSet ever_high() const;
  [[nodiscard]] LineSet always_high() const;
  // The lines that have stayed pending and enabled for longer than the profile allows.
  [[nodiscard]] LineSet overdue() const { return waited_ > profile_.interrupt_bound ? waiting_ : 0; }
  void interrupt_taken() { waiting_ = waited_ = 0; }

  // The most that a half of `mcycle` can have gained since it was last known, and that value.
  struct Allowed {
    u64 from = 0;
    u64 gain = 0;
  };
  [[nodiscard]] std::optional<Allowed> allowed_count(bool high, u64 cycle) const;
  void know_count(bool high, std::optional<u64> value);

 private:
  struct Change {
    u64 cycle = 0;
    LineSet lines = 0;
  };
  struct Count {
    std::optional<u64> value;
    u64 since = 0;
  };

  // Deeper than the pipelines, and the synchronisers, of in-order cores.
  static constexpr u64 kRetirements = 6;
  static constexpr u64 kCycles = 4;
  [[nodiscard]] u64 window_start() const {
    const u64 oldest = retired_at_[retirements_ % kRetirements];
    return oldest - std::min(oldest, kCycles);
  }

  const Profile& profile_;
  std::array<u64, kRetirements> retired_at_{};
  u64 retirements_ = 0;
  std::deque<Change> changes_;  // the first was in force when the window opened
  LineSet waiting_ = 0;
  u32 waited_ = 0;
  std::array<Count, 2> counts_{};
};

}  // namespace rvscout
