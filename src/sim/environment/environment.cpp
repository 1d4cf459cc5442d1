#include "sim/environment/environment.hpp"

namespace rvscout {
inline namespace RVSCOUT_LANGUAGE {
namespace {

Word earlier(const Word& a, const Word& b) { return pick(a < b, a, b); }
Word line_bit(const Word& line) { return u64{1} << line; }

}  // namespace

void Environment::begin(const Word& cycle) {
  host_.load(cycle);
  cycle_ = busy_at_ = cycle;
  transfers_ = fetch_waits_ = packets_ = 0;
  fetch_odds_ = data_odds_ = 0;
  longest_stall_ = 1;
  next_cue_ = first_live_cue_ = 0;
  rises_at_.resize(host_.schedule().cues.size());
  next_event_ = kNever;
  held_ = lines_ = wakes_ = 0;
  waking_ = false;
  arm_wake();
}

void Environment::arm_wake() {
  const auto& schedule = host_.schedule();
  wake_after_ =
      pick(schedule.wakes == 0, kNever, pick(wakes_ < schedule.wakes, schedule.wake_after, Schedule::kSlowWake));
}

Bit Environment::fails(const Transfer& transfer, const BusWidth& width) const {
  const auto& errors = host_.schedule().errors;
  Bit found = false;
  Word i = 0;
  repeat_while([&] { return i < errors.size(); },
               [&] {
                 const Word access = pick(transfer.write, u64{kWrite}, pick(transfer.fetch, u64{kFetch}, u64{kRead}));
                 found = found || ((errors[i].access & access) != 0 &&
                                   aligned(transfer.address, width.bytes) - errors[i].base < errors[i].size);
                 i += 1;
               });
  return found;
}

Reply Environment::perform(const Transfer& transfer, const BusWidth& width) {
  const Word address = aligned(transfer.address, width.bytes);
  transfers_ += 1;
  busy_at_ = cycle_;
  when(waking_, [&] {
    waking_ = false;
    next_event_ = 0;
    arm_wake();
  });
  when(transfer.fetch || transfer.may_fetch, [&] {
    host_.report_fetch(transfer.address);
    fire_cues(address, width.bytes);
  });
  Reply reply{Lanes(width.lanes), fails(transfer, width)};
  const Word lane_bytes = width.lanes == 1 ? width.bytes : Word(8);
  for (unsigned lane = 0; lane < width.lanes; ++lane) {
    Word& data = reply.lanes[lane].data;
    when(reply.error, [&] { data = host_.random(); });
    when(!reply.error && transfer.write, [&] { write(address + 8 * lane, lane_bytes, transfer.lanes[lane]); });
    when(!reply.error && !transfer.write,
         [&] { data = pick(transfer.address_is_unknown, unknown_word(), host_.read(address + 8 * lane, lane_bytes)); });
  }
  return reply;
}

// A store to the schedule's `acknowledge` lowers the line that its low five bits name, and 0 names the unmaskable ones.
void Environment::write(const Word& address, const Word& bytes, const Lane& lane) {
  when(lane.strobe != 0, [&] {
    host_.write(address, bytes, lane.data, bytes_selected(lane.strobe));
    host_.report_write(cycle_, address, lane);
  });
  const auto& schedule = host_.schedule();
  const Word offset = schedule.acknowledge - address;
  when(schedule.acknowledge != 0 && offset < bytes && (lane.strobe >> offset % 8 & 1) != 0, [&] {
    const Word line = known(lane.data >> 8 * offset) & 31;
    held_ &= ~pick(line == 0, kUnmaskableLines, line_bit(line));
    next_event_ = 0;
  });
}

// A cache can hide a fetch, so a cue that is fetched also fires the few before it.
void Environment::fire_cues(const Word& address, const Word& bytes) {
  constexpr u64 kLookAhead = 6;
  const auto& cues = host_.schedule().cues;
  Word i = next_cue_;
  repeat_while([&] { return i < cues.size() && i < next_cue_ + kLookAhead; },
               [&] {
                 when(cues[i].address - address < bytes,
                      [&] { repeat_while([&] { return i >= next_cue_; }, [&] { fire_next_cue(); }); });
                 i += 1;
               });
}

void Environment::fire_next_cue() {
  const auto& cue = host_.schedule().cues[next_cue_];
  when(is_packet(cue), [&] {
    fetch_odds_ = cue.stalls.fetch;
    data_odds_ = cue.stalls.data;
    longest_stall_ = cue.stalls.longest;
    packets_ += 1;
    rises_at_.set(next_cue_, kNever);
  }).otherwise([&] {
    const Word rises_at = cycle_ + 1 + cue.delay;
    rises_at_.set(next_cue_, rises_at);
    next_event_ = earlier(next_event_, rises_at);
  });
  next_cue_ += 1;
}

Bit Environment::update_lines() {
  const auto& schedule = host_.schedule();
  when(cycle_ - busy_at_ >= wake_after_, [&] {
    waking_ = true;
    wakes_ += 1;
    wake_after_ = kNever;
  });
  Word pulses = pick(waking_, line_bit(schedule.wake_line), 0);
  next_event_ = kNever;
  Word i = first_live_cue_;
  repeat_while([&] { return i < next_cue_; },
               [&] {
                 const auto& cue = schedule.cues[i];
                 const Word rises_at = rises_at_.get(i);
                 when(cycle_ < rises_at, [&] { next_event_ = earlier(next_event_, rises_at); }).otherwise([&] {
                   when(cue.pulse == 0, [&] { held_ |= line_bit(cue.line); });
                   when(cycle_ < rises_at + cue.pulse, [&] {
                     pulses |= line_bit(cue.line);
                     next_event_ = earlier(next_event_, rises_at + cue.pulse);
                   }).otherwise([&] { rises_at_.set(i, kNever); });
                 });
                 when(i == first_live_cue_ && rises_at == kNever, [&] { first_live_cue_ += 1; });
                 i += 1;
               });
  const Bit changed = (held_ | pulses) != lines_;
  when(changed, [&] {
    lines_ = held_ | pulses;
    host_.report_lines(cycle_, lines_);
  });
  return changed;
}

}  // namespace RVSCOUT_LANGUAGE
}  // namespace rvscout
