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

Checker::Checker(const Profile& profile, FieldSet fields)
    : profile_(profile), fields_(fields), hart_(profile, memory_), timing_(profile) {}

void Checker::begin(const Program& program, u64 cycle) {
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
    const Step& step = future.step();
    if (step.written != 0) stores_.excuse({step.address, step.stored, step.written});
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
  interruption_.reset();
  if (core[Field::pc_rdata] != hart_.pc() || hart_.halt_due()) [[unlikely]]
    follow_interrupt(core);
  if (failure_) return false;
  const bool after_trap = retired_ != 0 && hart_.last().trap;
  const u32 enabled = hart_.enabled_interrupts();
  take_open_values(core);
  if (retired_ == 0) first_order_ = core[Field::order];
  const Step& step = step_model();
  compare(core, step);
  // Some cores mark every entry to a handler, and some only interrupts.
  if (!after_trap && !(interruption_ && interruption_->halt)) expect(core, Field::intr, interruption_ ? 1 : 0);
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
  diverged_ = step.unknown != 0 && program_->schedule.steps == 0;
  unchecked_.csr_reads += step.unknown != 0 && step.instruction.op->cls == Class::csr ? 1 : 0;
  if (diverged_) forget_stores();
  note_effects(step);
  return !failure_;
}

// Gives the model what only the core can know, before the instruction uses it.
void Checker::take_open_values(const Retirement& core) {
  const Instruction next = hart_.upcoming();
  if (next.op == nullptr) return;
  overwritten_ = hart_.reg(next.rd);
  const auto take_register = [&](u8 reg, Field value) {
    if (!has_bit(known_, reg) && fields_.has(value)) hart_.set_reg(reg, core[value]);
  };
  take_register(next.rs1, Field::rs1_rdata);
  take_register(next.rs2, Field::rs2_rdata);
  if (core[Field::trap] != 0) return;
  known_ |= 1U << next.rs1 | 1U << next.rs2;

  if (next.op->action == Action::store_conditional) {
    const bool failed =
        next.rd != 0 ? core[Field::rd_wdata] != 0 : fields_.has(Field::mem_wmask) && core[Field::mem_wmask] == 0;
    if (failed) hart_.drop_reservation();
  }
  if (next.op->cls == Class::csr && next.rd != 0 && core[Field::rd_addr] == next.rd) {
    take_csr(next.imm & 0xfff, core[Field::rd_wdata], core.cycle);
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
  const bool follows_pins =
      (value & ~u64{timing_.ever_high()}) == 0 && (~value & timing_.always_high() & profile_.interrupt_mask()) == 0;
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

void Checker::compare(const Retirement& core, const Step& step) {
  if (step.fetched) expect(core, Field::insn, step.bits);
  expect(core, Field::order, first_order_ + retired_ - 1);
  expect(core, Field::mode, index_of(step.mode));
  const Instruction& instruction = step.instruction;
  // A wrong base register makes an access trap, or not, and is the better clue.
  if (core[Field::trap] != (step.trap ? 1 : 0) && instruction.rs1 != 0 && instruction.op->bytes != 0 &&
      core[Field::rs1_addr] == instruction.rs1) {
    expect(core, Field::rs1_rdata, step.rs1_value);
  }
  expect(core, Field::trap, step.trap ? 1 : 0);
  if (!step.trap && instruction.rs1 != 0) {
    expect(core, Field::rs1_addr, instruction.rs1);
    expect(core, Field::rs1_rdata, step.rs1_value);
  }
  if (!step.trap && instruction.rs2 != 0) {
    expect(core, Field::rs2_addr, instruction.rs2);
    expect(core, Field::rs2_rdata, step.rs2_value);
  }
  if (!step.trap && fields_.has(Field::mem_addr)) compare_memory(core, step);
  compare_result(core, step);
  // After a trap, cores give either the handler or the next instruction. The next retirement tells.
  if (!step.trap) expect(core, Field::pc_wdata, step.next_pc);
}

void Checker::compare_result(const Retirement& core, const Step& step) {
  const u64 value = core[Field::rd_wdata];
  // Where traps are not reported, the write that was offered belongs to a later instruction.
  if (step.trap && !fields_.has(Field::trap)) return;
  if (!expect(core, Field::rd_addr, step.rd) && !step.trap) {
    hart_.set_reg(step.rd, overwritten_);
    return hart_.set_reg(core[Field::rd_addr] % 32, value);
  }
  if (step.rd == 0) return;
  const Op& op = *step.instruction.op;
  // A failed store-conditional may give any code but zero.
  const bool any_code = op.action == Action::store_conditional && step.rd_value != 0 && value != 0;
  unchecked_.custom_results += op.cls == Class::custom ? 1 : 0;
  if (!any_code && op.cls != Class::custom && expect(core, Field::rd_wdata, step.rd_value)) return;
  hart_.set_reg(step.rd, value);
  // The model's CSR is now in doubt, unless this has replaced it.
  if (op.cls == Class::csr && op.action != Action::csr_write)
    hart_.csrs().leave_open(step.csr(), csr::is_counter(step.csr()) ? ~u64{0} : value ^ step.rd_value);
}

// Cores give the byte's address or the word's, and may read more bytes than they need.
void Checker::compare_memory(const Retirement& core, const Step& step) {
  const u64 address = core[Field::mem_addr];
  const u64 offset = (step.address - address) & profile_.isa.mask();
  const auto check = [&](std::string_view what, u8 bytes, u64 value, Field mask, Field data, bool may_be_wider) {
    if (!fields_.has(mask) || (bytes == 0 && (may_be_wider || core[mask] == 0))) return;
    const u64 wanted = offset < 8 ? u64{bytes} << offset : ~u64{0};
    const bool same_bytes = (may_be_wider ? core[mask] & wanted : core[mask]) == wanted;
    if (same_bytes && (!fields_.has(data) || ((core[data] >> 8 * offset ^ value) & byte_mask(bytes)) == 0)) return;
    if (waived(kFieldNames.at(index_of(same_bytes ? data : mask)), same_bytes ? value : wanted,
               core[same_bytes ? data : mask]))
      return;
    report(what, describe_bytes(profile_.isa, step.address, value, bytes),
           describe_bytes(profile_.isa, address, core[data], core[mask]));
  };
  check("memory read", step.read, step.loaded, Field::mem_rmask, Field::mem_rdata, true);
  check("memory write", step.written, step.stored, Field::mem_wmask, Field::mem_wdata, false);
}

void Checker::note_effects(const Step& step) {
  known_ |= 1U << step.rd;
  if (step.trap) open_causes_ = 0;
  if (step.trap) count_waiver(follow_miscount(hart_));
  if (!step.trap && step.instruction.op->cls == Class::csr) note_csr_write(step);
  if (step.written != 0 && is_compared(step.address)) {
    ++stored_;
    report(stores_.add_store({step.address, step.stored, step.written, step.pc, step.bits, retired_}));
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
    const bool known = replaces || step.rd != 0;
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
