#include "sim/verilator/testbench.hpp"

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
      sampler_(target.profile, model.counters().points(),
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
  for (const BusSpec& spec : target.ports.buses) {
    require_error_granule(target.profile, spec, ports_);
    buses_.push_back(Bus::make({spec, ports_, environment_}));
  }
}

void Testbench::start(const Program& program, bool by_packet) {
  program_ = &program;
  cycles_ = 0;
  host_.choose(program);
  sampler_.start(program, by_packet, options_.exact_counts ? model_.counters().points().size() : 0);
  judge_.start(program, {.fields = fields()},
               {.instructions = instruction_limit(program.schedule, options_.instruction_limit),
                .idle_cycles = target_.ports.hang_cycles,
                .cycles = options_.cycle_limit});
  power_on();
  reset();
}

Outcome Testbench::run(const Program& program, bool by_packet) {
  constexpr u64 kProgressCycles = 4096;
  start(program, by_packet);
  for (u64 reset_at = program.schedule.reset_at; !judge_.done();) {
    step(true);
    judge_.take(event::Clock{cycles_, environment_.fetch_waits(), environment_.busy_at(), environment_.packets()});
    if (cycles_ % kProgressCycles == 0 && on_progress_) [[unlikely]]
      on_progress_();
    if (reset_at != 0 && environment_.transfers() >= reset_at && !judge_.done()) [[unlikely]] {
      reset_at = 0;
      reset();
    }
  }
  return sampler_.finish(judge_.verdict(), !fields().empty());
}

BusActivity Testbench::watch(const Program& program, u64 cycles) {
  BusActivity activity;
  start(program, false);
  host_.watch(&activity);
  while (cycles_ < cycles && !activity.has_written(program.tohost)) step(false);
  host_.watch(nullptr);
  return activity;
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
  judge_.take(event::Fault{cycles_, status == Status::fatal ? Failure::Kind::crash : Failure::Kind::assertion,
                           fmt::format("{} at {}", what, model_.place()), model_.output()});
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
  cycles_ += kCycles;
  reset_.drive(false);
  model_.eval();
  model_.settle();
}

void Testbench::reset() {
  const u64 end = cycles_ + target_.ports.reset_cycles;
  judge_.take(event::Reset{end});
  environment_.begin(end);
  for (const auto& bus : buses_) bus->reset();
  for (const auto& interrupt : interrupts_) interrupt.first.drive(false);
  reset_.drive(true);
  for (; cycles_ < end; ++cycles_) {
    for (const bool level : {false, true}) {
      set_clock(level);
      eval();
    }
  }
  reset_.drive(false);
}

inline void Testbench::step(bool is_checked) {
  if (environment_.tick()) {
    for (const auto& [signal, line] : interrupts_) signal.drive(has_bit(environment_.lines(), line));
  }
  for (const auto& bus : buses_) bus->drive();
  set_clock(false);
  eval();
  for (const auto& bus : buses_) bus->sample();
  if (is_checked) tracer_->sample({environment_.cycle(), environment_.fetch_waits()}, judge_);
  set_clock(true);
  eval();
  ++cycles_;
}

}  // namespace rvscout
