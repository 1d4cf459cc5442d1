#include "check/timing.hpp"

#include <algorithm>

namespace rvscout {

void Timing::reset(u64 cycle) {
  retired_at_.fill(cycle);
  changes_.assign(1, {});
  steady_ = waiting_ = waited_ = 0;
  counts_ = {};
}

void Timing::set_lines(u32 lines, u64 cycle) {
  changes_.push_back({cycle, lines});
  steady_ &= lines;
}

void Timing::retire(u64 cycle, u32 enabled) {
  retired_at_[retirements_++ % kRetirements] = cycle;
  while (changes_.size() > 1 && changes_[1].cycle <= window_start()) changes_.pop_front();
  const u32 pending = steady_ & enabled;
  waited_ = (waiting_ & pending) != 0 ? waited_ + 1 : 0;
  waiting_ = waited_ != 0 ? waiting_ & pending : pending;
  steady_ = changes_.back().lines;
}

u32 Timing::takeable(u32 enabled) const {
  u32 lines = 0;
  for (const Change& change : changes_) {
    const auto first =
        std::ranges::find_if(profile_.interrupts, [&](u8 line) { return has_bit(change.lines & enabled, line); });
    const bool nmi = has_bit(change.lines & enabled, kNmiLine);
    if (first != profile_.interrupts.end() && !nmi) lines |= 1U << *first;
    lines |= change.lines & enabled & kUnmaskableLines;
  }
  return lines;
}

u32 Timing::ever_high() const {
  u32 lines = 0;
  for (const Change& change : changes_) lines |= change.lines;
  return lines;
}

u32 Timing::always_high() const {
  u32 lines = ~0U;
  for (const Change& change : changes_) lines &= change.lines;
  return lines;
}

std::optional<Timing::Allowed> Timing::allowed_count(bool high, u64 cycle) const {
  const Count& count = counts_.at(high ? 1 : 0);
  if (!count.value) return std::nullopt;
  return Allowed{*count.value, cycle - count.since};
}

void Timing::know_count(bool high, std::optional<u64> value) { counts_.at(high ? 1 : 0) = {value, window_start()}; }

}  // namespace rvscout
