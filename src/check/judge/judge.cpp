#include "check/judge/judge.hpp"

#include <fmt/core.h>

#include "arch/isa/assembly.hpp"

namespace rvscout {
namespace {

// Where the source has no cycles, each instruction is taken to last this long.
constexpr u64 kSlowestInstruction = 1 << 16;

}  // namespace

// Each interrupt adds a handler's worth, and a reset at most doubles the whole.
u64 instruction_limit(const Schedule& schedule, u64 otherwise) {
  return schedule.steps != 0 ? 4 * schedule.steps + 200 * (schedule.cues.size() + schedule.wakes) + 1000 : otherwise;
}

void Judge::start(const Program& program, const Visibility& visibility, const ProgramLimits& limits) {
  program_ = &program;
  visibility_ = visibility;
  limits_ = limits;
  before_reset_ = {};
  has_been_reset_ = cut_short_ = false;
  cycles_ = executed_ = compared_ = unreported_ = omitted_in_a_row_ = retired_at_ = 0;
  aligner_ = {};
  checker_.begin(program, visibility.fields, 0);
}

void Judge::take(const event::Reset& reset) {
  if (done()) return;
  if (std::exchange(has_been_reset_, true) && observer_ != nullptr) observer_->restart(cycles_);
  add_up_checks(before_reset_);
  aligner_ = {};
  checker_.begin(*program_, visibility_.fields, reset.cycle);
  cycles_ = retired_at_ = reset.cycle;
}

void Judge::take(const Retirement& retirement) {
  if (visibility_.omits_silent || visibility_.omits_traps) [[unlikely]] {
    if (visibility_.cycles) cycles_ = retirement.cycle;
    if (retirement.unknown == nullptr || !retirement.unknown->fields.has(Field::pc_rdata)) catch_up(retirement.pc);
  }
  if (visibility_.cycles) [[likely]]
    return check(retirement, true);
  made_ = retirement;
  made_.cycle = cycles_ += kSlowestInstruction;
  check(made_, true);
}

// Signals need not show an instruction that traps.
void Judge::take(const event::Executed& executed) {
  aligner_.add(executed);
  while (aligner_.release(checker_, made_)) {
    const Hart& hart = checker_.hart();
    const bool is_in_handler = made_.pc != hart.pc() && made_.pc == hart.csrs().handler_address();
    if (is_in_handler && made_.enters_handler == 0 && !hart.halt_due()) {
      advance(executed.when);
      checker_.require_trap();
    }
    check(made_, true);
    if (!checker_.step().writes.empty()) aligner_.use_up_write(made_);
    if (const auto stray = aligner_.stray_write(); stray && !checker_.ended()) {
      checker_.fail(Failure::Kind::mismatch, "register write with no instruction",
                    fmt::format("The core wrote {:#x} to {}.\n", stray->value, register_name(stray->index)),
                    made_.cycle);
    }
  }
}

void Judge::take(const event::Unknown& unknown) {
  if (!done()) checker_.fail_unknown(unknown.what, unknown.cycle);
}

void Judge::take(const event::Idle& idle) {
  const u64 active_at = visibility_.is_traced() ? retired_at_ : cycles_;
  if (!done()) checker_.time_out(idle.cycle - std::min(active_at, idle.cycle), idle.cycle);
}

// The program may still end by instructions that the source leaves out.
void Judge::take(const event::End& end) {
  const auto next_is_omitted = [&] {
    const Instruction next = checker_.instruction_at(checker_.hart().pc());
    const bool is_ecall = next.op != nullptr && next.op->action == Action::ecall;
    return (visibility_.omits_silent && next.rd == 0) || (visibility_.omits_traps && is_ecall);
  };
  while (next_is_omitted() && check_omitted()) continue;
  if (done()) return;
  // A store or a write on the bus is still unmatched, and this names it.
  if (checker_.ended()) return checker_.time_out(0, cycles_);
  checker_.fail(Failure::Kind::hang, std::string(end.title),
                fmt::format("The next instruction would be at {:#x}.\n", checker_.hart().pc()), cycles_);
}

inline void Judge::check(const Retirement& retirement, bool was_reported) {
  if (done()) return;
  if (observer_ != nullptr) observer_->approach(retirement.pc, cycles_);
  if (!checker_.retire(retirement)) return;
  if (was_reported) omitted_in_a_row_ = 0;
  accept(retirement, was_reported);
}

// Runs an instruction that the core does not report, and so leaves nothing to compare.
void Judge::advance(Moment when) {
  if (done()) return;
  if (observer_ != nullptr && visibility_.is_traced()) observer_->approach(checker_.hart().pc(), cycles_);
  if (checker_.advance(when.cycle)) accept(when, false);
}

inline void Judge::accept(Moment when, bool was_reported) {
  const Step& step = checker_.step();
  if (!visibility_.bus_writes) [[unlikely]] {
    for (const MemoryAccess& access : step.accesses) {
      if (access.writes()) checker_.bus_write(access.physical, access.data, access.done, when.cycle);
    }
  }
  retired_at_ = std::max(cycles_ + 1, when.cycle);
  if (observer_ != nullptr) observer_->accept(step, checker_.interruption(), when, cycles_);
  compared_ += was_reported ? 1 : 0;
  // An instruction that traps does not retire, and the next retirement shows that it did trap.
  unreported_ += !was_reported && visibility_.is_traced() && !step.trap ? 1 : 0;
  if (++executed_ > limits_.instructions) {
    checker_.fail(Failure::Kind::hang, "the program does not end",
                  fmt::format("It ran for more than {} instructions.\n", limits_.instructions), when.cycle);
  }
}

// Runs the instructions that the source leaves out before `pc`.
void Judge::catch_up(u64 pc) {
  const Hart& hart = checker_.hart();
  if (visibility_.omits_silent) {
    while (hart.pc() != pc && check_omitted()) continue;
  } else if (hart.pc() != pc && pc == hart.csrs().handler_address() && check_omitted()) {
    checker_.require_trap();
  }
}

// An instruction that was left out wrote no register, so it fails if the model's does. Returns whether it ran and
// passed.
bool Judge::check_omitted() {
  // Only CSRs and memory could ever end a loop that is silent for this long.
  constexpr u64 kLongestSilence = 100'000;
  if (!is_running()) return false;
  if (++omitted_in_a_row_ > kLongestSilence) {
    checker_.fail(Failure::Kind::hang, "the program spins for ever", "It writes no register.\n", cycles_);
    return false;
  }
  if (!visibility_.cycles) cycles_ += kSlowestInstruction;
  Rvfi silent{{.cycle = cycles_}};
  silent[Field::pc_rdata] = checker_.hart().pc();
  made_.set(silent, Visibility::kSignalFields);
  check(made_, false);
  return !has_failed();
}

// With no trace, the model runs just far enough to make each store that the bus has seen.
void Judge::follow_bus(const event::Clock& clock) {
  // Far more than the slowest core takes for an instruction under the longest stalls.
  constexpr u64 kCyclesPerInstruction = 100;
  while (checker_.owes_store() && is_running() && !checker_.owes_bus_write())
    advance({clock.cycles, clock.fetch_waits});
  if (checker_.owes_store() && !cut_short_) checker_.time_out(0, clock.cycles);
  cycles_ = clock.cycles;
  if (observer_ != nullptr) observer_->fetch_packets(clock.packets, cycles_);
  // A busy bus shows progress only for as long as the program can take.
  check_progress(cycles_ / kCyclesPerInstruction < limits_.instructions ? clock.busy_at : retired_at_);
}

void Judge::add_up_checks(Verdict& verdict) const {
  verdict.unchecked += checker_.unchecked();
  if (!visibility_.is_traced()) verdict.compared += checker_.compared_stores();
}

Verdict Judge::verdict() const {
  Verdict verdict = before_reset_;
  add_up_checks(verdict);
  verdict.failure = checker_.failure();
  verdict.cut_short = cut_short_ && !verdict.failure;
  verdict.reached_end = checker_.ended();
  verdict.cycles = cycles();
  verdict.executed = executed_;
  verdict.compared += compared_;
  verdict.unchecked.unrecorded = unreported_;
  if (verdict.failure && !visibility_.cycles) verdict.failure->cycle = executed_ + 1;
  return verdict;
}

}  // namespace rvscout
