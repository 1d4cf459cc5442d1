#include "gen/registers.hpp"

#include "gen/values.hpp"

namespace rvscout {

using Choice = OperandDraft::Choice;

void Registers::begin(u32 usable, u8 signature) {
  usable_ = usable;
  signature_ = signature;
  locked_ = unfolded_ = 0;
  end_item();
}

u8 Registers::take(u32 allowed, Rng& rng) {
  const u32 candidates = allowed & spare();
  if (candidates == 0) return kNoRegister;
  const u8 reg = rng.pick_bit(candidates);
  hold(reg);
  prepare_to_overwrite(reg);
  return reg;
}

u8 Registers::load(u32 allowed, u64 value, Rng& rng) {
  const u8 reg = take(allowed, rng);
  if (reg != kNoRegister) emitter_.constant(reg, value);
  return reg;
}

u8 Registers::source(u32 allowed, OperandDraft draft, u8 other, Rng& rng) {
  const u32 candidates = allowed & readable();
  u8 reg = 0;
  if (draft.choice == Choice::recent) reg = emitter_.written(draft.distance);
  if (draft.choice == Choice::same) reg = other;
  const bool named = (reg != 0 || draft.choice == Choice::zero) && has_bit(candidates, reg);
  if (!named) {
    // Early in a program few registers have values, and all operands would be the same.
    const bool scarce = std::popcount(readable()) < 5 || candidates == 0;
    if ((draft.choice == Choice::fresh || scarce) && (allowed & spare()) != 0) {
      return load(allowed, draw_value(draft, emitter_.program.xlen, rng), rng);
    }
    if (candidates == 0) return kNoRegister;
    reg = rng.pick_bit(candidates);
  }
  hold(reg);
  return reg;
}

bool Registers::choose_sources(Instruction& instruction, const Item& item, Rng& rng) {
  const Op& op = *instruction.op;
  const auto first = [&] {
    if (!op.rs1.present()) return;
    instruction.rs1 = source(op.rs1.ordinary & (op.tied() ? writable() : ~0U), item.a, instruction.rs2, rng);
  };
  const auto second = [&] {
    if (op.rs2.present()) instruction.rs2 = source(op.rs2.ordinary, item.b, instruction.rs1, rng);
  };
  // Set-up goes first, so that distances count from the instruction itself.
  if (item.b.choice == Choice::fresh || item.a.choice == Choice::same) {
    second();
    if (instruction.rs2 != kNoRegister) first();
  } else {
    first();
    if (instruction.rs1 != kNoRegister) second();
  }
  return instruction.rs1 != kNoRegister && instruction.rs2 != kNoRegister;
}

bool Registers::choose_destination(Instruction& instruction, OperandDraft draft, Rng& rng) {
  const Op& op = *instruction.op;
  if (!op.rd.present()) return true;
  const u32 candidates = op.rd.ordinary & (writable() | 1);
  u8 reg = 0;
  if (draft.choice == Choice::recent) reg = emitter_.written(draft.distance);
  if (draft.choice == Choice::same || op.tied()) reg = instruction.rs1;
  if ((reg == 0 && draft.choice != Choice::zero) || !has_bit(candidates, reg)) {
    if (candidates == 0 || op.tied()) return false;
    reg = rng.pick_bit(candidates);
  }
  prepare_to_overwrite(reg);
  instruction.rd = reg;
  return true;
}

void Registers::fold(u8 reg) {
  unfolded_ &= ~(1U << reg);
  if (has_bit(emitter_.known, reg)) emitter_.emit({emitter_.basics.add, signature_, signature_, reg});
}

void Registers::fold_all() {
  while (unfolded_ != 0) fold(std::countr_zero(unfolded_));
}

}  // namespace rvscout
