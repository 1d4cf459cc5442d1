#include "check/checker/checker.hpp"

#include <fmt/core.h>

#include "arch/iss/lookahead.hpp"
#include "check/checker/describe.hpp"
#include "check/checker/ending.hpp"
#include "check/checker/waiving.hpp"

namespace rvscout {
namespace {

bool is_cycle_count(u16 number) { return csr::is_counter(number) && number % 32 == 0; }
bool is_high_half(u16 number) { return (number & csr::kHighHalf) != 0; }

}  // namespace

Checker::Checker(const Profile& profile) : profile_(profile), hart_(profile, memory_), timing_(profile) {}

void Checker::begin(const Program& program, FieldSet fields, u64 cycle) {
  fields_ = fields;
  program_ = &program;
  memory_.clear();
  program.load_into(memory_);
  hart_.reset(program.schedule.errors);
  timing_.reset(cycle);
  stores_.clear();
  cycle_ = cycle;
  retired_ = stored_ = open_causes_ = 0;
  known_ = 1;
  ended_ = bus_ended_ = served_ecall_ = diverged_ = false;
  entry_.reset();
  failure_.reset();
  unchecked_ = {0, 0, std::vector<u64>(profile_.waivers.size())};
}

// What follows the store to `tohost` is no part of the program. Without a trace, the model takes
// no interrupts, so it makes none of their handlers' stores.
bool Checker::is_compared(u64 address) const {
  if (program_->ending == Ending::tohost && address == program_->tohost + 4) return false;
  if (fields_.has(Field::pc_rdata)) return true;
  const u64 handlers = program_->schedule.acknowledge;
  return !diverged_ && (handlers == 0 || address - handlers >= Schedule::kHandlerBytes);
}

void Checker::bus_write(u64 address, u64 data, u8 mask, u64 cycle) {
  const u64 first = address + std::countr_zero(mask);
  if (done() || mask == 0) return;
  cycle_ = cycle;
  const bool is_late = bus_ended_;
  if (first == program_->tohost && program_->ending != Ending::ecall) {
    // Many programs repeat their last store for ever, and the trace may be behind the bus.
    if (bus_ended_) return;
    const auto code = exit_code_of(*program_, (data & byte_mask(mask)) >> 8 * std::countr_zero(mask));
    bus_ended_ = code.has_value();
    if (diverged_) {
      forget_stores();
      return end_with(code);
    }
  }
  if (is_compared(first)) report(stores_.add_bus_write({address, data, mask, 0, 0, retired_, is_late}));
  if (ended_) excuse_writes_after_end();
}

// The core does not stop at the program's end. A write that no store of the program explains is no
// fault if it came after the one that ends the program, or if a store that follows the end explains it.
void Checker::excuse_writes_after_end() {
  stores_.excuse_late_writes();
  if (!stores_.has_bus_write()) return;
  Lookahead future(hart_);
  for (u64 count = 0; count < kStoreLag; ++count) {
    for (const MemoryAccess& access : future.step().accesses) {
      if (access.writes()) stores_.excuse({access.physical, access.data, access.done});
    }
  }
}

void Checker::forget_stores() {
  stored_ = compared_stores();
  stores_.clear();
}

inline const Step& Checker::step_model() {
  const Step& step = hart_.step();
  history_[retired_++ % kHistory] = step;
  return step;
}

bool Checker::retire(const Retirement& core) {
  if (ended_ || failure_) return false;
  cycle_ = core.cycle;
  told_ = core.has;
  interruption_.reset();
  const bool has_unknown = core.unknown != nullptr;
  if (has_unknown && core.unknown->fields.has(Field::pc_rdata)) [[unlikely]] {
    fail_unknown(kFieldNames.at(index_of(Field::pc_rdata)), cycle_);
  } else if (core.pc != hart_.pc() || hart_.halt_due()) [[unlikely]] {
    follow_interrupt(core);
  }
  if (failure_) return false;
  const bool after_trap = retired_ != 0 && hart_.last().trap;
  const LineSet enabled = hart_.enabled_interrupts();
  const u64 open = has_unknown ? open_result(core) : 0;
  take_open_values(core);
  if (retired_ == 0) first_order_ = core.order;
  const Step& step = step_model();
  if (has_unknown) [[unlikely]]
    require_known(core, step, open);
  compare(core, step);
  // Some cores mark every entry to a handler, and some only interrupts.
  if (!after_trap && !(interruption_ && interruption_->halt))
    expect(Field::intr, interruption_ ? 1 : 0, core.enters_handler);
  timing_.retire(core.cycle, enabled);
  check_overdue();
  note_effects(step);
  return !failure_;
}

bool Checker::advance(u64 cycle) {
  if (ended_ || failure_ || diverged_) return false;
  cycle_ = cycle;
  interruption_.reset();
  const Step& step = step_model();
  // A generated program never lets such a value steer it or reach memory.
  diverged_ = step.rd().unknown != 0 && program_->schedule.steps == 0;
  unchecked_.csr_reads += step.rd().unknown != 0 && step.instruction.op->cls == Class::csr ? 1 : 0;
  if (diverged_) forget_stores();
  note_effects(step);
  return !failure_;
}

// Gives the model what only the core can know, before the instruction uses it.
void Checker::take_open_values(const Retirement& core) {
  const Instruction next = hart_.upcoming();
  if (next.op == nullptr) return;
  overwritten_ = hart_.reg(next.rd);
  if (!has_bit(known_, next.rs1) && core.has.has(Field::rs1_rdata)) hart_.set_reg(next.rs1, core.rs1.value);
  if (!has_bit(known_, next.rs2) && core.has.has(Field::rs2_rdata)) hart_.set_reg(next.rs2, core.rs2.value);
  if (core.trap != 0) return;
  known_ |= 1U << next.rs1 | 1U << next.rs2;

  const RegisterWrite& result = core.writes.front();
  if (next.op->action == Action::store_conditional) {
    const bool stored = !core.has.has(Field::mem_wmask) || core.accesses.back().writes();
    if (next.rd != 0 ? result.value != 0 : !stored) hart_.drop_reservation();
  }
  if (next.op->cls == Class::csr && next.rd != 0 && result.index == next.rd) {
    take_csr(next.imm & 0xfff, result.value, core.cycle);
  }
}

void Checker::take_csr(u16 number, u64 value, u64 cycle) {
  Csrs& csrs = hart_.csrs();
  if (!csrs.permits(number, false, hart_.mode())) return;
  if (entry_ && number == (entry_->line == kHaltLine ? csr::dpc : csr::mepc)) find_hidden_trap(value);
  if (entry_ && number == csr::dcsr) take_halt_cause(value);
  const u64 line = value ^ bit(profile_.isa.xlen - 1);
  if (number == csr::mcause && line < 32 && has_bit(open_causes_, line)) {
    csrs.write(number, value);
    open_causes_ = 0;
  }
  if (csrs.read(number).unknown == 0) return;
  ++unchecked_.csr_reads;
  const bool follows_pins = (value & ~(timing_.ever_high() & ~bit(kNmiLine))) == 0 &&
                            (~value & timing_.always_high() & profile_.interrupt_mask()) == 0;
  csrs.adopt(number, value);
  if (number == csr::mip && !follows_pins) {
    fail(Failure::Kind::mismatch, fmt::format("{} holds an impossible value", csr::name(number)),
         fmt::format("At {}, the core read {}. Lines that were high: {}.\n", hex(profile_.isa, hart_.pc()),
                     hex(profile_.isa, value), line_names(timing_.ever_high())),
         cycle);
  }
  if (is_cycle_count(number)) check_count(number, value, cycle);
}

// The cycle count never goes back, gains at most one a cycle, and stands still when inhibited.
void Checker::check_count(u16 number, u64 value, u64 cycle) {
  const Csrs::Value inhibit = hart_.csrs().read(csr::mcountinhibit);
  const bool stopped = has_bit(inhibit.bits & ~inhibit.unknown, 0);
  const auto allowed = timing_.allowed_count(is_high_half(number), cycle);
  timing_.know_count(is_high_half(number), value);
  if (!allowed) return;
  const u64 gain = stopped ? 0 : allowed->gain;
  if (((value - allowed->from) & profile_.isa.mask()) <= gain) return;
  fail(Failure::Kind::mismatch, "the cycle count is impossible",
       fmt::format("At {}, {}:\n  expected  {}, plus at most {}\n  core      {}\n", hex(profile_.isa, hart_.pc()),
                   csr::name(number), hex(profile_.isa, allowed->from), gain, hex(profile_.isa, value)),
       cycle);
}

void Checker::note_effects(const Step& step) {
  for (const RegisterWrite& write : step.writes) {
    if (write.file == RegisterFile::integer) known_ |= 1U << write.index;
  }
  if (step.trap) open_causes_ = 0;
  if (step.trap) count_waiver(follow_miscount(hart_));
  if (!step.trap && step.instruction.op->cls == Class::csr) note_csr_write(step);
  for (const MemoryAccess& access : step.accesses) {
    if (!access.writes() || !is_compared(access.physical)) continue;
    ++stored_;
    report(stores_.add_store({access.physical, access.data, access.done, step.pc, step.bits, retired_}));
  }
  if (!stores_.settled() && retired_ > kStoreLag && fields_.has(Field::pc_rdata))
    report(stores_.unmatched(retired_ - kStoreLag));
  check_end(step);
}

void Checker::note_csr_write(const Step& step) {
  if (!step.writes_csr()) return;
  const bool replaces = step.instruction.op->action == Action::csr_write;
  const u16 number = step.csr();
  if (number == csr::mcause && replaces) open_causes_ = 0;
  // If a waiver lets the core misread a count, it may also write back what it misread.
  if (!replaces && csr::is_counter(number) && profile_.result_is_open(step.bits))
    hart_.csrs().leave_open(number, ~u64{0});
  count_waiver(follow_miscount(hart_));
  if (number == csr::mcountinhibit) {
    for (const bool high : {false, true}) timing_.know_count(high, std::nullopt);
  }
  if (is_cycle_count(number)) {
    const bool known = replaces || !step.writes.empty();
    timing_.know_count(is_high_half(number), known ? std::optional(hart_.csrs()[number]) : std::nullopt);
    // A carry out of the old value may still be on its way.
    if (!is_high_half(number)) timing_.know_count(true, std::nullopt);
  }
}

void Checker::check_end(const Step& step) {
  end_with(exit_code(*program_, hart_));
  if (ended_) return excuse_writes_after_end();
  served_ecall_ = served_ecall_ || (program_->ending == Ending::ecall && is_ecall(step));
  if (is_dead_end(profile_, step) && (hart_.enabled_interrupts() & ~kUnmaskableLines) == 0) {
    fail(Failure::Kind::hang, step.trap ? "a trap leads nowhere" : "the program spins for ever",
         fmt::format("The program can never reach its end.{}\n",
                     served_ecall_ ? " Its own handler took its last `ecall`, so that one did not end it." : ""),
         cycle_);
  }
}

void Checker::end_with(std::optional<u64> code) {
  ended_ = code.has_value();
  if (code.value_or(0) == 0) return;
  fail(Failure::Kind::mismatch, "the program failed its own check",
       fmt::format(
           "It ended with code {}. {}\n", *code,
           diverged_ ? "" : "The reference model agrees, so suspect the program or the target's [core] section."),
       cycle_);
}

}  // namespace rvscout
