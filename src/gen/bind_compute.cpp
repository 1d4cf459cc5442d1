// Items that compute a value, and the delivery of chosen values to other items.
#include "gen/binding.hpp"
#include "gen/values.hpp"

namespace rvscout {
namespace {

// Loads the operands of a solution into the instruction.
bool use_solution(Binding& b, Instruction& instruction, const Solution& solution) {
  const Op& op = *instruction.op;
  if (op.rs1.present()) instruction.rs1 = b.registers.load(op.rs1.ordinary, solution.a, b.rng);
  if (op.rs2.present()) {
    instruction.rs2 = b.registers.load(op.rs2.ordinary, solution.b, b.rng);
  } else {
    instruction.imm = static_cast<i64>(solution.b);
  }
  return instruction.rs1 != kNoRegister && instruction.rs2 != kNoRegister;
}

// Emits `op` so that it leaves `value` in `rd`. If it cannot, it emits nothing and returns false.
bool produce(Binding& b, const Op& op, u8 rd, u64 value) {
  Instruction instruction{&op, rd};
  if (op.action == Action::compute) {
    const auto solution = solve(op, value, b.profile.isa.xlen, b.rng);
    if (!solution) return false;
    use_solution(b, instruction, *solution);
  } else if (op.cls == Class::csr) {
    const CsrSpec* scratch = b.profile.find_csr(csr::mscratch);
    const bool holds_any_value = scratch != nullptr && scratch->use == CsrUse::write && !scratch->from_core &&
                                 scratch->writable == b.profile.isa.mask();
    if (b.hart.mode() != Mode::machine || !holds_any_value) return false;
    write_csr(b, b.basics.csrrw, csr::mscratch, value);
    instruction.imm = csr::mscratch;
  } else if (op.bytes != 0) {
    instruction.rs1 = b.registers.load(~0U, b.data.address({}, op.bytes, false, true, b.rng), b.rng);
    b.emitter.emit({b.basics.store, 0, instruction.rs1, b.registers.load(~0U, value, b.rng)});
  } else {
    return false;
  }
  b.emitter.emit(instruction);
  return true;
}

}  // namespace

u8 deliver(Binding& b, u32 allowed, u64 value, const Item& item) {
  const u8 reg = b.registers.take(allowed, b.rng);
  if (reg == kNoRegister) return reg;
  value &= b.profile.isa.mask();
  const bool dependent = item.a.choice == OperandDraft::Choice::recent;
  const std::vector<const Op*>& producers = b.producers[index_of(item.source)];
  const bool produced = dependent && std::popcount(b.registers.spare()) >= 3 && !producers.empty() &&
                        produce(b, *b.rng.pick(producers), reg, value);
  if (!produced) b.emitter.constant(reg, value);
  for (unsigned gap = dependent ? item.a.distance : 1; gap > 1; --gap) b.emitter.emit({b.basics.addi});
  return reg;
}

void bind_compute(Binding& b, const Item& item) {
  const Op& op = b.op_of(item);
  Instruction instruction{&op};
  if (item.has(Knob::aimed) && op.action == Action::compute) {
    const unsigned xlen = b.profile.isa.xlen;
    if (const auto solution =
            solve(op, draw_value({.value = ValueKind::corner, .corner = item.d.corner}, xlen, b.rng), xlen, b.rng)) {
      if (use_solution(b, instruction, *solution)) b.finish(instruction, item);
      return;
    }
  }
  instruction.imm = draw_immediate(item.b, op, b.rng);
  if (b.registers.choose_sources(instruction, item, b.rng)) b.finish(instruction, item);
}

void bind_plain(Binding& b, const Item& item) {
  const Op& op = b.op_of(item);
  // In a loop, leaving user mode would make the turns differ.
  if (b.loop && op.action == Action::ecall) return;
  Instruction instruction{&op};
  if (op.imm.present())
    instruction.imm = b.rng.between(1, 15) << 4 | b.rng.between(1, 15);  // These are a fence's two sets.
  if (!b.is_avoided(op, instruction.encode())) b.emitter.emit(instruction);
}

}  // namespace rvscout
