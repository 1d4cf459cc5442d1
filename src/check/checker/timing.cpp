#include "check/checker/timing.hpp"

#include <algorithm>

namespace rvscout {

void Timing::reset(u64 cycle) {
  retired_at_.fill(cycle);
  changes_.assign(1, {});
  waiting_ = waited_ = 0;
  counts_ = {};
}

void Timing::set_lines(LineSet lines, u64 cycle) { changes_.push_back({cycle, lines}); }

void Timing::retire(u64 cycle, LineSet enabled) {
  // A trace may hand its retirements over late, so the lines may have changed since this one.
  const u64 before = retired_at_[(retirements_ + kRetirements - 1) % kRetirements];
  LineSet steady = ~LineSet{0};
  for (const Change& change : changes_) {
    if (change.cycle <= cycle) steady = change.lines & (change.cycle <= before ? ~LineSet{0} : steady);
  }
  retired_at_[retirements_++ % kRetirements] = cycle;
  while (changes_.size() > 1 && changes_[1].cycle <= window_start()) changes_.pop_front();
  const LineSet pending = steady & enabled;
  waited_ = (waiting_ & pending) != 0 ? waited_ + 1 : 0;
  waiting_ = waited_ != 0 ? waiting_ & pending : pending;
}

// Lines pass through different numbers of registers on their way in. So one outranks another only
// if it has been high for a few cycles on either side.
LineSet Timing::takeable(LineSet enabled) const {
  LineSet lines = 0;
  for (std::size_t i = 0; i < changes_.size(); ++i) {
    const LineSet high = changes_[i].lines & enabled;
    LineSet steady = high;
    for (std::size_t j = i; j > 0 && changes_[j].cycle + kCycles > changes_[i].cycle; --j)
      steady &= changes_[j - 1].lines;
    for (std::size_t j = i + 1; j < changes_.size() && changes_[j].cycle < changes_[i + 1].cycle + kCycles; ++j) {
      steady &= changes_[j].lines;
    }
    lines |= high & kUnmaskableLines;
    for (auto line = profile_.interrupts.begin(); line != profile_.interrupts.end() && !has_bit(steady, kNmiLine);
         ++line) {
      lines |= high & bit(*line);
      if (has_bit(steady, *line)) break;
    }
  }
  return lines;
}

LineSet Timing::ever_high() const {
  LineSet lines = 0;
  for (const Change& change : changes_) lines |= change.lines;
  return lines;
}

LineSet Timing::always_high() const {
  LineSet lines = ~LineSet{0};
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
