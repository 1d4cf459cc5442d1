// CSR instructions. Any value that cannot change the program's path is fair game.
#include "gen/binding.hpp"
#include "gen/values.hpp"

namespace rvscout {
namespace {

bool has_immediate(const Op& op) { return !op.rs1.present(); }

// Whether some operands would derail the program, or have an effect that the profile cannot tell.
bool needs_care(const Binding& b, u16 number) {
  return number == csr::mstatus || number == csr::mtvec || number == csr::mcause || csr::is_pmpcfg(number) ||
         csr::is_pmpaddr(number) || !b.profile.isa.untested.empty();
}

// Whether a read gives what timing made it. The checker still knows, but the generator does not.
bool depends_on_timing(const Binding& b, u16 number) {
  const bool set_by_traps =
      number == csr::mstatus || number == csr::mepc || number == csr::mcause || number == csr::mtval;
  return csr::is_counter(number) || csr::is_trigger(number) || (set_by_traps && b.setting.interrupts);
}

// mcause need hold only the causes that the core can raise.
u64 draw_cause(Binding& b) {
  if (!b.profile.interrupts.empty() && b.rng.one_in(2)) {
    return bit(b.profile.isa.xlen - 1) | b.rng.pick(b.profile.interrupts);
  }
  return index_of(b.rng.one_of({Cause::illegal_instruction, Cause::breakpoint, Cause::machine_ecall}));
}

std::optional<u64> draw_safe_operand(Binding& b, const Op& op, const CsrSpec& spec, OperandDraft draft) {
  const u16 number = spec.number;
  const u64 mask = has_immediate(op) ? 31 : b.profile.isa.mask();
  for (int tries = 0; tries < 6; ++tries) {
    u64 operand = draw_value(tries == 0 ? draft : OperandDraft{}, b.profile.isa.xlen, b.rng);
    if (!b.profile.isa.untested.empty()) operand &= spec.writable;
    if (number == csr::mtvec) operand &= ~u64{2};  // Modes 2 and 3 are reserved.
    if (number == csr::mcause) operand = op.action == Action::csr_write ? draw_cause(b) : 0;
    if (number == csr::mcause && operand > mask) continue;
    operand &= mask;
    if (csr::is_pmpcfg(number)) {
      // Most random entries would be in the program's way, so later tries change a single one.
      const u64 old = b.hart.csrs()[number];
      const u64 changed = tries == 0 ? mask : u64{0xff} << 8 * b.rng.below(b.profile.isa.xlen / 8);
      operand = op.action == Action::csr_write ? ((old & ~changed) | (operand & changed)) & mask : operand & changed;
      const u64 asked = op.action == Action::csr_write ? operand
                        : op.action == Action::csr_set ? old | operand
                                                       : old & ~operand;
      if (defined_pmp_configs(b.profile, asked) != asked) continue;
    }
    const bool protects = csr::is_pmpcfg(number) || csr::is_pmpaddr(number);
    if (!protects && number != csr::mstatus) return operand;
    b.trial = b.hart.csrs();
    b.trial.modify(number, op.action, operand);
    if (protects ? pmp_is_safe(b) : status_is_safe(b, op.action)) return operand;
  }
  return std::nullopt;
}

// Fills in the operand. Returns false if the op can do nothing safe with this CSR.
bool choose_operand(Binding& b, Instruction& access, const CsrSpec& spec, const Item& item) {
  const Op& op = *access.op;
  const bool traps = !b.hart.csrs().permits(spec.number, true, b.hart.mode());
  const bool may_write = traps ? b.profile.traps_illegal() : spec.use == CsrUse::write;
  const bool may_only_read = op.action != Action::csr_write;
  if (!may_write || (may_only_read && b.rng.one_in(3))) return may_only_read;

  if (traps || !needs_care(b, spec.number)) {
    if (has_immediate(op)) access.imm |= static_cast<i64>(draw_value(item.a, 5, b.rng) << 12);
    return b.registers.choose_sources(access, item, b.rng);
  }
  const auto operand = draw_safe_operand(b, op, spec, item.a);
  if (!operand) return may_only_read;
  if (has_immediate(op)) {
    access.imm |= static_cast<i64>(*operand << 12);
  } else {
    access.rs1 = deliver(b, ~0U, *operand, item);
  }
  return access.rs1 != kNoRegister;
}

// Nothing may trap while mtvec holds a random value. The value is read back as it is replaced.
void access_trap_vector(Binding& b, Instruction access, const Item& item) {
  const u64 vector = b.hart.csrs()[csr::mtvec];
  const bool enabled = (b.hart.csrs().status() & mstatus::kMie) != 0;
  const i64 enable = static_cast<i64>(mstatus::kMie) << 12 | csr::mstatus;
  if (std::popcount(b.registers.spare()) < 2 || b.setting.nmi) return;
  if (enabled) b.emitter.emit({b.basics.csrrci, 0, 0, 0, enable});
  b.finish(access, item);
  const u8 saved = b.registers.load(~0U, vector, b.rng);
  const Instruction restore{b.basics.csrrw, saved, saved, 0, csr::mtvec};
  b.emitter.emit(restore);
  if (b.is_open(*restore.op, restore.encode())) b.emitter.forget(saved);
  b.registers.note_result(saved);
  if (enabled) b.emitter.emit({b.basics.csrrsi, 0, 0, 0, enable});
}

}  // namespace

void write_csr(Binding& b, const Op* op, u16 number, u64 operand) {
  const u8 reg = operand == 0 ? 0 : b.registers.load(~0U, operand, b.rng);
  b.emitter.emit({op, 0, reg, 0, number});
  b.registers.release(reg);
}

void bind_csr(Binding& b, const Item& item) {
  if (item.subject == Subjects::kNone) return;
  if (!b.profile.traps_illegal() || !b.rng.one_in(3)) enter_machine_mode(b);
  // Coming back to a CSR shows what the last write did, or how far a counter has moved.
  if (b.last_csr == nullptr || !item.has(Knob::alias)) b.last_csr = b.profile.find_csr(item.subject);
  const CsrSpec& spec = *b.last_csr;
  Instruction access{&b.op_of(item), 0, 0, 0, spec.number};
  if (!choose_operand(b, access, spec, item)) return;
  if (spec.number == csr::mtvec && b.hart.mode() == Mode::machine) return access_trap_vector(b, access, item);

  const u8 rd = b.finish(access, item);
  if (depends_on_timing(b, spec.number)) b.emitter.forget(rd);
}

}  // namespace rvscout
