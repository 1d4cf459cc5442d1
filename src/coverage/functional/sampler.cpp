#include "coverage/functional/sampler.hpp"

#include <algorithm>

namespace rvscout {
namespace {

// No instruction has an odd address.
constexpr u64 kNoAddress = 1;

bool is_packet(const Cue& cue) { return cue.kind == Cue::Kind::packet; }

}  // namespace

Sampler::Sampler(const Profile& profile, std::vector<Point> points, Collect collect)
    : points_(std::move(points)),
      functional_(profile, points_),
      collect_(std::move(collect)),
      unsaved_hits_(points_.size()) {}

void Sampler::start(const Program& program, bool by_packet, std::size_t counted_points) {
  program_ = &program;
  outcome_ = {};
  outcome_.packets.resize(by_packet ? std::max<std::size_t>(1, std::ranges::count_if(program.schedule.cues, is_packet))
                                    : 1);
  outcome_.counts.resize(counted_points);
  unsaved_hits_.clear();
  saved_at_ = unsaved_instructions_ = 0;
  functional_.take_impossible_hits();
  rewind();
}

Outcome Sampler::finish(Verdict verdict, bool is_traced) {
  if (verdict.cut_short) return {.cycles = verdict.cycles, .cut_short = true};
  if (!verdict.failure) save_hits(verdict.cycles);
  if (verdict.failure && !is_traced) std::ranges::fill(outcome_.packets, PacketOutcome{});
  outcome_.cycles = verdict.cycles;
  outcome_.instructions = verdict.compared;
  outcome_.failure = std::move(verdict.failure);
  outcome_.unchecked = std::move(verdict.unchecked);
  outcome_.unchecked.impossible_hits = functional_.take_impossible_hits();
  return std::move(outcome_);
}

void Sampler::restart(u64 cycles) {
  save_hits(cycles);
  rewind();
}

// The start code counts with the first packet, so the next boundary is the second packet's.
void Sampler::rewind() {
  functional_.begin();
  packet_ = next_cue_ = 0;
  find_next_packet();
  find_next_packet();
}

void Sampler::approach(u64 pc, u64 cycles) {
  while (pc == next_packet_) [[unlikely]] start_packet(cycles);
}

void Sampler::fetch_packets(std::size_t count, u64 cycles) {
  while (packet_ + 1 < std::min(count, outcome_.packets.size())) start_packet(cycles);
}

void Sampler::accept(const Step& step, const std::optional<Interruption>& before, Moment when, u64 cycles) {
  // A program with no packets still keeps what it covered well before a failure.
  constexpr u64 kLongestUnsaved = 1000;
  functional_.observe(step, before, when, unsaved_hits_);
  if (++unsaved_instructions_ == kLongestUnsaved) save_hits(cycles);
}

void Sampler::start_packet(u64 cycles) {
  save_hits(cycles);
  packet_ = std::min(packet_ + 1, outcome_.packets.size() - 1);
  find_next_packet();
}

// Keeps the coverage so far, whatever follows.
void Sampler::save_hits(u64 cycles) {
  PacketOutcome& packet = outcome_.packets[packet_];
  if (collect_) collect_(unsaved_hits_, outcome_.counts);
  if (packet.hits.words.empty()) packet.hits = HitSet(points_.size());
  packet.hits.add(unsaved_hits_);
  packet.cycles += cycles - std::exchange(saved_at_, cycles);
  unsaved_hits_.clear();
  unsaved_instructions_ = 0;
}

void Sampler::find_next_packet() {
  const std::vector<Cue>& cues = program_->schedule.cues;
  while (next_cue_ < cues.size() && !is_packet(cues[next_cue_])) ++next_cue_;
  next_packet_ = next_cue_ < cues.size() ? cues[next_cue_++].address : kNoAddress;
}

}  // namespace rvscout
