// Items that run one given instruction on given values, whatever comes before them.
#include "gen/binding.hpp"

namespace rvscout {
namespace {

// Takes another register where this program keeps the pinned one for itself.
bool free_registers(Binding& b, Instruction& instruction) {
  const Op& op = *instruction.op;
  const auto fields = std::to_array<std::pair<u8*, RegField>>(
      {{&instruction.rs1, op.rs1}, {&instruction.rs2, op.rs2}, {&instruction.rd, op.rd}});
  for (const auto& field : fields) b.registers.hold(*field.first);
  for (const auto& [reg, field] : fields) {
    const u8 pinned = *reg;
    if (has_bit(b.registers.writable() | 1, pinned)) continue;
    const u8 other = b.registers.take(field.ordinary, b.rng);
    if (other == kNoRegister) return false;
    for (const auto& each : fields) *each.first = *each.first == pinned ? other : *each.first;
  }
  return true;
}

void give(Binding& b, u8 reg, u64 value) {
  if (reg == 0 || (has_bit(b.registers.readable(), reg) && b.registers.value(reg) == value)) return;
  b.registers.prepare_to_overwrite(reg);
  b.emitter.constant(reg, value);
}

}  // namespace

void bind_pinned(Binding& b, const Item& item, const PinnedInstruction& pin) {
  Instruction instruction = b.profile.set().decode(pin.bits);
  const Op& op = *instruction.op;
  const u64 mask = b.profile.isa.mask();
  if (!free_registers(b, instruction)) return;
  u64 first = pin.rs1_value;
  if (op.bytes != 0) {
    if ((first + instruction.imm) % op.bytes != 0 && !b.profile.tests_misaligned()) return;
    const std::optional<u64> address = b.data.pin((first + instruction.imm) & mask, op.bytes, pin.loaded);
    if (!address || instruction.rs1 == 0) return;
    first = (*address - instruction.imm) & mask;
  }
  give(b, instruction.rs1, first);
  if (instruction.rs2 != instruction.rs1) give(b, instruction.rs2, pin.rs2_value);
  if (op.cls == Class::branch) return emit_branch(b, instruction, item);
  b.registers.prepare_to_overwrite(instruction.rd);
  b.emit_result(instruction);
}

}  // namespace rvscout
