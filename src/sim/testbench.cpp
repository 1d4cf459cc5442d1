#include "sim/testbench.hpp"

#include <algorithm>

#include "base/error.hpp"

namespace rvscout {
namespace {

using Direction = Model::Direction;

constexpr u64 kNoAddress = 1;

bool is_packet(const Cue& cue) { return cue.kind == Cue::Kind::packet; }

}  // namespace

Testbench::Testbench(const Target& target, Model& model, const Options& options)
    : target_(target),
      model_(model),
      options_(options),
      reset_(model.connect(target.ports.reset, Direction::input)),
      tracer_(Tracer::make(target.ports.trace, model)),
      traced_(!target.ports.trace.absent()),
      checker_(target.profile, tracer_->fields()),
      points_(model.counters().points()),
      functional_(target.profile, points_),
      pending_(points_.size()) {
  for (const Wire& wire : target.ports.clocks) clocks_.push_back(model.connect(wire, Direction::input));
  for (const auto& [wire, value] : target.ports.ties) {
    const Signal& signal = ties_.emplace_back(model.connect(wire, Direction::input), value).first;
    if (value > low_mask(signal.width())) {
      throw InputError("{}: {:#x} does not fit the {} bits of `{}`", wire.place, value, signal.width(), wire.port);
    }
  }
  for (const auto& [line, wire] : target.ports.interrupts)
    interrupts_.emplace_back(model.connect(wire, Direction::input), line);
  for (const BusSpec& spec : target.ports.buses) buses_.push_back(Bus::make(spec, model, environment_));
}

Outcome Testbench::run(const Program& program, bool by_packet) {
  const Schedule& schedule = program.schedule;
  program_ = &program;
  outcome_ = {};
  outcome_.packets.resize(by_packet ? std::max<std::size_t>(1, std::ranges::count_if(schedule.cues, is_packet)) : 1);
  if (options_.exact_counts) outcome_.counts.resize(model_.counters().points().size());
  // Each interrupt adds a handler's worth, and a reset at most doubles the whole.
  limit_ = schedule.steps != 0 ? 4 * schedule.steps + 200 * (schedule.cues.size() + schedule.wakes) + 1000
                               : options_.instruction_limit;
  pending_.clear();
  packet_ = packet_began_ = unsaved_ = 0;

  power_on();
  reset();
  for (u64 reset_at = schedule.reset_at; !checker_.done();) {
    step(true);
    check_progress();
    if (reset_at != 0 && environment_.transfers() >= reset_at && !checker_.done()) [[unlikely]] {
      reset_at = 0;
      end_packet();
      reset();
    }
  }
  outcome_.failure = checker_.failure();
  outcome_.unchecked += checker_.unchecked();
  if (!outcome_.failure) end_packet();
  // Without a trace, there is no telling how early the core went wrong.
  if (outcome_.failure && !traced_) std::ranges::fill(outcome_.packets, PacketOutcome{});
  return std::move(outcome_);
}

std::vector<Transfer> Testbench::watch(const Program& program, u64 cycles) {
  std::vector<Transfer> log;
  program_ = &program;
  outcome_ = {};
  power_on();
  reset();
  environment_.log_to(&log);
  const auto ends = [&](const Transfer& transfer) { return transfer.write && transfer.address == program.tohost; };
  for (std::size_t seen = 0; outcome_.cycles < cycles && std::none_of(log.begin() + seen, log.end(), ends);) {
    seen = log.size();
    step(false);
  }
  environment_.log_to(nullptr);
  return log;
}

inline void Testbench::eval() {
  using harness::Status;
  const Status status = model_.eval();
  if (status == Status::running) [[likely]]
    return;
  const std::string_view what = status == Status::finished  ? "$finish before the program's end"
                                : status == Status::stopped ? "RTL assertion"
                                                            : "the simulator gave up";
  checker_.fail(status == Status::fatal ? Failure::Kind::crash : Failure::Kind::assertion,
                fmt::format("{} at {}", what, model_.place()), model_.output(), outcome_.cycles);
}

// Reset starts inactive, so that an asynchronous reset sees an edge.
void Testbench::power_on() {
  constexpr int kCycles = 2;
  model_.restart(target_.ports.random_start ? std::optional(program_->schedule.seed) : std::nullopt);
  for (const auto& [signal, value] : ties_) signal.set(value);
  for (const auto& bus : buses_) bus->reset();
  for (const auto& interrupt : interrupts_) interrupt.first.drive(false);
  reset_.drive(false);
  set_clock(false);
  model_.eval();
  reset_.drive(true);
  for (int edge = 0; edge < 2 * kCycles + 1; ++edge) {
    set_clock(edge % 2 != 0);
    model_.eval();
  }
  outcome_.cycles += kCycles;
  reset_.drive(false);
  model_.eval();
  model_.settle();
}

void Testbench::reset() {
  const u64 start = outcome_.cycles + target_.ports.reset_cycles;
  if (outcome_.instructions != 0) outcome_.unchecked += checker_.unchecked();
  checker_.begin(*program_, start);
  environment_.begin(*program_, start);
  functional_.begin();
  tracer_->reset();
  for (const auto& bus : buses_) bus->reset();
  for (const auto& interrupt : interrupts_) interrupt.first.drive(false);
  reset_.drive(true);
  for (; outcome_.cycles < start; ++outcome_.cycles) {
    for (const bool level : {false, true}) {
      set_clock(level);
      eval();
    }
  }
  reset_.drive(false);
  retired_at_ = start;
  packet_ = next_cue_ = 0;
  find_next_packet();
  find_next_packet();
}

inline void Testbench::step(bool traced) {
  if (environment_.tick()) {
    for (const auto& [signal, line] : interrupts_) signal.drive(has_bit(environment_.lines(), line));
  }
  for (const auto& bus : buses_) bus->drive();
  set_clock(false);
  eval();
  for (const auto& bus : buses_) bus->sample();
  retirement_.cycle = environment_.cycle();
  retirement_.fetch_waits = environment_.fetch_waits();
  if (traced) tracer_->sample(retirement_, checker_, *this);
  set_clock(true);
  eval();
  ++outcome_.cycles;
}

inline void Testbench::check_progress() {
  constexpr u64 kProgressCycles = 4096;
  // Far more than the slowest core takes for an instruction under the longest stalls.
  constexpr u64 kCyclesPerInstruction = 100;
  const u64 cycle = outcome_.cycles;
  if (!traced_) {
    while (packet_ + 1 < std::min(environment_.packets(), outcome_.packets.size())) start_packet();
    if (cycle / kCyclesPerInstruction < limit_) retired_at_ = environment_.busy_at();
  }
  if (cycle - retired_at_ > target_.ports.hang_cycles) [[unlikely]]
    checker_.time_out(cycle - retired_at_, cycle);
  if (cycle % kProgressCycles == 0 && on_progress_) [[unlikely]]
    on_progress_();
}

void Testbench::retire(const Retirement& retirement) {
  while (retirement[Field::pc_rdata] == next_packet_ && !checker_.done()) [[unlikely]] start_packet();
  if (checker_.retire(retirement)) count_instruction(retirement);
}

void Testbench::advance() {
  while (traced_ && checker_.hart().pc() == next_packet_ && !checker_.done()) start_packet();
  if (checker_.advance(retirement_.cycle)) count_instruction(retirement_);
}

inline void Testbench::count_instruction(const Retirement& retirement) {
  // A program with no packets still keeps what it covered well before a failure.
  constexpr u64 kLongestUnsaved = 1000;
  retired_at_ = environment_.cycle();
  functional_.observe(checker_, retirement, pending_);
  if (++unsaved_ == kLongestUnsaved) end_packet();
  if (++outcome_.instructions > limit_) {
    checker_.fail(Failure::Kind::hang, "the program does not end",
                  fmt::format("It ran for more than {} instructions.\n", limit_), retirement.cycle);
  }
}

void Testbench::start_packet() {
  end_packet();
  packet_ = std::min(packet_ + 1, outcome_.packets.size() - 1);
  find_next_packet();
}

void Testbench::end_packet() {
  PacketOutcome& packet = outcome_.packets[packet_];
  model_.counters().collect(pending_, outcome_.counts);
  if (packet.hits.words.empty()) packet.hits = HitSet(points_.size());
  packet.hits.add(pending_);
  packet.cycles += outcome_.cycles - std::exchange(packet_began_, outcome_.cycles);
  pending_.clear();
  unsaved_ = 0;
}

void Testbench::find_next_packet() {
  const std::vector<Cue>& cues = program_->schedule.cues;
  while (next_cue_ < cues.size() && !is_packet(cues[next_cue_])) ++next_cue_;
  next_packet_ = next_cue_ < cues.size() ? cues[next_cue_++].address : kNoAddress;
}

}  // namespace rvscout
