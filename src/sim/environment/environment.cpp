#include "sim/environment/environment.hpp"

#include <algorithm>

namespace rvscout {

void Environment::begin(const Program& program, u64 cycle) {
  memory_.clear();
  program.load_into(memory_);
  schedule_ = &program.schedule;
  rng_ = Rng::stream(schedule_->seed, cycle);
  stalls_ = {};
  next_cue_ = packets_ = transfers_ = fetch_waits_ = 0;
  cycle_ = busy_at_ = cycle;
  raises_.clear();
  next_event_ = kNever;
  held_ = lines_ = wakes_ = 0;
  waking_ = false;
  arm_wake();
}

void Environment::arm_wake() {
  wake_after_ = wakes_ < schedule_->wakes ? schedule_->wake_after : Schedule::kSlowWake;
  if (schedule_->wakes == 0) wake_after_ = kNever;
}

bool Environment::fails(const Transfer& transfer, unsigned bytes) const {
  const Access access = transfer.write ? kWrite : transfer.fetch ? kFetch : kRead;
  return std::ranges::any_of(schedule_->errors, [&](const Region& region) {
    return (region.access & access) != 0 && region.contains(align_down(transfer.address, bytes));
  });
}

Reply Environment::perform(const Transfer& transfer, unsigned bytes) {
  const u64 address = align_down(transfer.address, bytes);
  ++transfers_;
  busy_at_ = cycle_;
  if (waking_) [[unlikely]] {
    waking_ = false;
    next_event_ = 0;
    arm_wake();
  }
  if (transfer.fetch || transfer.may_fetch) fire_cues(address, bytes);
  if (log_ != nullptr) [[unlikely]]
    log_->push_back(transfer);
  if (fails(transfer, bytes)) return {rng_.next(), true};
  if (!transfer.write)
    return {profile_.devices.empty() ? memory_.read(address, bytes)
                                     : read_with_devices(profile_, memory_, address, bytes)};

  const u64 old = memory_.read(address, bytes);
  memory_.write(address, bytes, old ^ ((old ^ transfer.data) & byte_mask(transfer.strobe)));
  if (log_ == nullptr) checker_.bus_write(address, transfer.data, transfer.strobe, cycle_);
  const u64 offset = schedule_->acknowledge - address;
  if (schedule_->acknowledge != 0 && offset < bytes && has_bit(transfer.strobe, offset)) {
    const unsigned line = transfer.data >> (8 * offset) & 31;
    held_ &= ~(line == 0 ? kUnmaskableLines : 1U << line);
    next_event_ = 0;
  }
  return {};
}

// A cache can hide a fetch, so a cue that is fetched also fires the few before it.
void Environment::fire_cues(u64 address, unsigned bytes) {
  constexpr std::size_t kLookAhead = 6;
  const std::vector<Cue>& cues = schedule_->cues;
  for (std::size_t i = next_cue_; i < std::min(cues.size(), next_cue_ + kLookAhead); ++i) {
    if (cues[i].address - address >= bytes) continue;
    while (next_cue_ <= i) fire(cues[next_cue_++]);
  }
}

void Environment::fire(const Cue& cue) {
  if (cue.kind == Cue::Kind::packet) {
    stalls_ = cue.stalls;
    ++packets_;
    return;
  }
  const u64 from = cycle_ + 1 + cue.delay;
  raises_.push_back({from, cue.pulse != 0 ? from + cue.pulse : 0, cue.line});
  next_event_ = std::min(next_event_, from);
}

bool Environment::update_lines() {
  if (cycle_ - busy_at_ >= wake_after_) {
    waking_ = true;
    ++wakes_;
    wake_after_ = kNever;
  }
  u32 pulses = waking_ ? 1U << schedule_->wake_line : 0;
  next_event_ = kNever;
  std::erase_if(raises_, [&](const Raise& raise) {
    if (cycle_ >= raise.from && cycle_ >= raise.until) {
      held_ |= raise.until == 0 ? 1U << raise.line : 0;
      return true;
    }
    if (cycle_ >= raise.from) pulses |= 1U << raise.line;
    next_event_ = std::min(next_event_, cycle_ < raise.from ? raise.from : raise.until);
    return false;
  });
  if ((held_ | pulses) == lines_) return false;
  lines_ = held_ | pulses;
  checker_.set_lines(lines_, cycle_);
  return true;
}

void Environment::break_protocol(std::string_view rule, const std::string& detail) {
  checker_.fail(Failure::Kind::protocol, std::string(rule), detail, cycle_);
}

}  // namespace rvscout
