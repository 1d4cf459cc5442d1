// How the checker follows the core into interrupt handlers and debug mode.
#include <fmt/core.h>

#include <utility>

#include "check/checker/checker.hpp"
#include "check/checker/describe.hpp"

namespace rvscout {

// The only way to another address than the model's is an interrupt or a halt.
void Checker::follow_interrupt(const Retirement& core) {
  const u64 pc = core.pc;
  const LineSet enabled = hart_.enabled_interrupts();
  const LineSet takeable = timing_.takeable(enabled);
  const std::optional<HaltCause> due = hart_.halt_due();
  LineSet leading_here = 0;
  for (LineSet rest = profile_.interrupt_mask() | (enabled & kUnmaskableLines); rest != 0; rest &= rest - 1) {
    if (hart_.destination(std::countr_zero(rest)) == pc) leading_here |= rest & -rest;
  }
  // A halt needs no request if a trap that we have not seen led to the trigger, or was the step.
  const bool may_halt = due || hart_.csrs().stepping() || (hart_.csrs()[csr::tdata1] & kTriggerOnExecute) != 0;
  // An interrupt may come before the instruction that the trigger waits for.
  const LineSet lines = leading_here & (takeable | (may_halt ? bit(kHaltLine) : 0));
  if (lines == 0) return report_interrupt(pc, leading_here);

  const bool is_nmi = has_bit(lines, kNmiLine) && !has_bit(lines, kHaltLine);
  const unsigned line = is_nmi ? kNmiLine : std::countr_zero(lines);
  interruption_ = {lines, hart_.mode(),
                   line == kHaltLine ? due.value_or(HaltCause::request) : std::optional<HaltCause>(),
                   instruction_at(hart_.pc()).op};
  if (has_bit(kUnmaskableLines, line)) {
    // While the NMI's line is high, none other is the most urgent.
    const LineSet hidden = timing_.takeable(enabled & ~kUnmaskableLines);
    entry_ = {hart_, line, hidden, retired_, has_bit(takeable, line), hart_.csrs().stepping()};
  } else {
    open_causes_ = lines;
  }
  hart_.take_interrupt(line);
  timing_.interrupt_taken();
}

// The handler has read where it came from. If that is another handler's first instruction, the
// model goes back, takes that trap first, and runs the few instructions since then again.
void Checker::find_hidden_trap(u64 interrupted_pc) {
  const u16 number = entry_->line == kHaltLine ? csr::dpc : csr::mepc;
  const u64 since = retired_ - entry_->retired;
  if (since > kHistory || hart_.csrs()[number] == interrupted_pc) return;
  const HartState now = hart_;
  hart_.restore(entry_->before);
  LineSet lines = 0;
  for (LineSet rest = entry_->hidden; rest != 0; rest &= rest - 1) {
    if (hart_.destination(std::countr_zero(rest)) == interrupted_pc) lines |= rest & -rest;
  }
  if (lines != 0) {
    hart_.take_interrupt(std::countr_zero(lines));
    open_causes_ = lines;
  } else if (fields_.has(Field::trap) || !hart_.step().trap) {
    return hart_.restore(now);
  }
  hart_.take_interrupt(entry_->line);
  for (u64 i = 0; i < since; ++i) hart_.step();
}

// Where several causes come together, `dcsr` may name any of them.
void Checker::take_halt_cause(u64 dcsr) {
  const auto cause_in = [](u64 value) { return static_cast<HaltCause>((value & dcsr::kCause) >> dcsr::kCauseShift); };
  const bool requested = entry_->requested;
  const HaltCause predicted = cause_in(hart_.csrs()[csr::dcsr]);
  const HaltCause named = cause_in(dcsr);
  if ((named == HaltCause::request && requested) ||
      (named == HaltCause::step && entry_->stepped && predicted == HaltCause::trigger)) {
    hart_.csrs().set_halt_cause(named);
  }
  entry_.reset();
  if (!requested && predicted == HaltCause::request) {
    fail(Failure::Kind::mismatch, "halt with no cause",
         fmt::format("The core entered debug mode at {}.\n", hex(profile_.isa, hart_.csrs()[csr::dpc])), cycle_);
  }
}

void Checker::report_interrupt(u64 pc, LineSet leading_here) {
  if (const auto due = hart_.halt_due()) {
    return fail(Failure::Kind::mismatch,
                *due == HaltCause::step ? "no halt after a single step" : "no halt at the trigger",
                fmt::format("The core went on to {}.\n", hex(profile_.isa, pc)), cycle_);
  }
  const LineSet enabled = hart_.enabled_interrupts();
  const LineSet high = leading_here & timing_.ever_high();
  if (high == 0) return report("next pc", hex(profile_.isa, hart_.pc()), hex(profile_.isa, pc));
  fail(Failure::Kind::mismatch,
       (high & enabled) == 0 ? "interrupt taken while masked" : "interrupt taken out of priority",
       fmt::format("The core went to the handler at {} instead of {}.\n  pending  {}\n  enabled  {}\n",
                   hex(profile_.isa, pc), hex(profile_.isa, hart_.pc()), line_names(timing_.ever_high()),
                   line_names(enabled)),
       cycle_);
}

void Checker::check_overdue() {
  if (const LineSet lines = timing_.overdue()) {
    fail(Failure::Kind::mismatch, "interrupt not taken",
         fmt::format("Pending and enabled for more than {} retirements: {}.\n", profile_.interrupt_bound,
                     line_names(lines)),
         cycle_);
  }
}

}  // namespace rvscout
