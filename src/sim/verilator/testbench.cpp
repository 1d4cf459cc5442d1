#include "sim/verilator/testbench.hpp"

#include <algorithm>

#include "base/error.hpp"

namespace rvscout {
namespace {

using Direction = Model::Direction;

}  // namespace

Testbench::Testbench(const Target& target, Model& model, const Options& options)
    : target_(target),
      model_(model),
      options_(options),
      reset_(model.connect(target.ports.reset, Direction::input)),
      tracer_(Tracer::make(target.ports.trace, model)),
      traced_(!target.ports.trace.absent()),
      referee_(target, tracer_->fields(), model.counters().points(),
               [&model](HitSet& hits, std::vector<u64>& counts) { model.counters().collect(hits, counts); }) {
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
  referee_.start(program, by_packet, options_.instruction_limit);
  if (options_.exact_counts) outcome_.counts.resize(model_.counters().points().size());

  power_on();
  reset();
  for (u64 reset_at = schedule.reset_at; !checker_.done();) {
    step(true);
    check_progress();
    if (reset_at != 0 && environment_.transfers() >= reset_at && !checker_.done()) [[unlikely]] {
      reset_at = 0;
      referee_.end_packet();
      reset();
    }
  }
  return referee_.finish();
}

std::vector<Transfer> Testbench::watch(const Program& program, u64 cycles) {
  std::vector<Transfer> log;
  program_ = &program;
  referee_.start(program, false, 0);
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
  model_.require_files(status);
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
  referee_.reset(start);
  environment_.begin(*program_, start);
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
  if (traced) tracer_->sample(retirement_, referee_);
  set_clock(true);
  eval();
  ++outcome_.cycles;
}

inline void Testbench::check_progress() {
  constexpr u64 kProgressCycles = 4096;
  // Far more than the slowest core takes for an instruction under the longest stalls.
  constexpr u64 kCyclesPerInstruction = 100;
  const u64 cycle = outcome_.cycles;
  u64 active_at = referee_.retired_at();
  if (!traced_) {
    referee_.follow_packets(environment_.packets());
    if (cycle / kCyclesPerInstruction < referee_.limit()) active_at = environment_.busy_at();
  }
  if (cycle - active_at > target_.ports.hang_cycles) [[unlikely]]
    checker_.time_out(cycle - active_at, cycle);
  if (cycle >= options_.cycle_limit && !checker_.done()) [[unlikely]]
    checker_.fail(Failure::Kind::hang, "the budget of cycles is spent", "", cycle);
  if (cycle % kProgressCycles == 0 && on_progress_) [[unlikely]]
    on_progress_();
}

}  // namespace rvscout
