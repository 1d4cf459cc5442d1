#include "sim/referee.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace rvscout {
namespace {

constexpr u64 kNoAddress = 1;

bool is_packet(const Cue& cue) { return cue.kind == Cue::Kind::packet; }

}  // namespace

// Each interrupt adds a handler's worth, and a reset at most doubles the whole.
u64 instruction_limit(const Schedule& schedule, u64 otherwise) {
  return schedule.steps != 0 ? 4 * schedule.steps + 200 * (schedule.cues.size() + schedule.wakes) + 1000 : otherwise;
}

Referee::Referee(const Target& target, FieldSet fields, std::vector<Point> points, Collect collect)
    : fields_(fields),
      checker_(target.profile, fields),
      points_(std::move(points)),
      functional_(target.profile, points_),
      collect_(std::move(collect)),
      pending_(points_.size()) {}

void Referee::start(const Program& program, bool by_packet, u64 longest) {
  const Schedule& schedule = program.schedule;
  program_ = &program;
  outcome_ = {};
  outcome_.packets.resize(by_packet ? std::max<std::size_t>(1, std::ranges::count_if(schedule.cues, is_packet)) : 1);
  limit_ = instruction_limit(schedule, longest);
  pending_.clear();
  packet_ = packet_began_ = unsaved_ = executed_ = 0;
}

void Referee::reset(u64 cycle) {
  if (executed_ != 0) add_up_checks();
  checker_.begin(*program_, cycle);
  functional_.begin();
  retired_at_ = cycle;
  packet_ = next_cue_ = 0;
  find_next_packet();
  find_next_packet();
}

// The checker forgets these at each reset.
void Referee::add_up_checks() {
  outcome_.unchecked += checker_.unchecked();
  if (!is_traced()) outcome_.instructions += checker_.compared_stores();
}

Outcome Referee::finish() {
  outcome_.failure = checker_.failure();
  add_up_checks();
  if (!outcome_.failure) end_packet();
  // Without a trace, there is no telling how early the core went wrong.
  if (outcome_.failure && !is_traced()) std::ranges::fill(outcome_.packets, PacketOutcome{});
  return std::move(outcome_);
}

void Referee::count_instruction(const Retirement& retirement, bool was_compared) {
  // A program with no packets still keeps what it covered well before a failure.
  constexpr u64 kLongestUnsaved = 1000;
  retired_at_ = outcome_.cycles + 1;
  functional_.observe(checker_, retirement, pending_);
  if (++unsaved_ == kLongestUnsaved) end_packet();
  outcome_.instructions += was_compared ? 1 : 0;
  // An instruction that traps does not retire, and the next retirement shows that it did trap.
  outcome_.unchecked.unrecorded += !was_compared && is_traced() && !checker_.step().trap ? 1 : 0;
  if (++executed_ > limit_) {
    checker_.fail(Failure::Kind::hang, "the program does not end",
                  fmt::format("It ran for more than {} instructions.\n", limit_), retirement.cycle);
  }
}

void Referee::retire(const Retirement& retirement) {
  while (retirement[Field::pc_rdata] == next_packet_ && !checker_.done()) [[unlikely]] start_packet();
  if (checker_.retire(retirement)) count_instruction(retirement, true);
}

void Referee::advance(const Retirement& now) {
  while (is_traced() && checker_.hart().pc() == next_packet_ && !checker_.done()) start_packet();
  if (checker_.advance(now.cycle)) count_instruction(now, false);
}

void Referee::follow_bus(const Retirement& now) {
  while (checker_.owes_store() && !checker_.ended() && !checker_.failure() && !checker_.owes_bus_write()) advance(now);
  if (checker_.owes_store()) checker_.time_out(0, now.cycle);
}

void Referee::follow_packets(std::size_t started) {
  while (packet_ + 1 < std::min(started, outcome_.packets.size())) start_packet();
}

void Referee::start_packet() {
  end_packet();
  packet_ = std::min(packet_ + 1, outcome_.packets.size() - 1);
  find_next_packet();
}

void Referee::end_packet() {
  PacketOutcome& packet = outcome_.packets[packet_];
  if (collect_) collect_(pending_, outcome_.counts);
  if (packet.hits.words.empty()) packet.hits = HitSet(points_.size());
  packet.hits.add(pending_);
  packet.cycles += outcome_.cycles - std::exchange(packet_began_, outcome_.cycles);
  pending_.clear();
  unsaved_ = 0;
}

void Referee::find_next_packet() {
  const std::vector<Cue>& cues = program_->schedule.cues;
  while (next_cue_ < cues.size() && !is_packet(cues[next_cue_])) ++next_cue_;
  next_packet_ = next_cue_ < cues.size() ? cues[next_cue_++].address : kNoAddress;
}

}  // namespace rvscout
