// Loads, stores and atomics.
#include "gen/binding.hpp"
#include "gen/values.hpp"

namespace rvscout {
namespace {

using Choice = OperandDraft::Choice;

// Uses a register that already points near the address. It does not do so in a loop, where the register may change.
bool reuse_base(Binding& b, Instruction& instruction, u64 address, u32 candidates) {
  const Op& op = *instruction.op;
  if (b.loop) return false;
  for (candidates &= op.rs1.ordinary & b.registers.readable(); candidates != 0; candidates &= candidates - 1) {
    const auto reg = static_cast<u8>(std::countr_zero(candidates));
    const i64 offset = sign_extend(address - b.registers.value(reg), b.profile.isa.xlen);
    if (op.is_atomic() ? offset != 0 : !op.imm.fits(offset)) continue;
    instruction.rs1 = reg;
    instruction.imm = offset;
    b.registers.hold(reg);
    return true;
  }
  return false;
}

// The reservation may be lost to an interrupt, so the pair retries as software does.
void emit_reserved_pair(Binding& b, Instruction store, const Item& item) {
  const Op* load = b.if_allowed(b.profile.set().find(store.op->bytes == 4 ? "lr.w" : "lr.d"));
  if (load == nullptr || std::popcount(b.registers.spare()) < 2) return;
  const u8 loaded = b.registers.take(~0U, b.rng);
  store.rd = b.registers.take(~0U, b.rng);
  b.emitter.reserve(16);
  b.emitter.emit({load, loaded, store.rs1, 0, draw_immediate(item.d, *load, b.rng)});
  b.emitter.emit(store);
  b.emitter.emit({b.basics.bne, 0, store.rd, 0, -8});
  b.registers.note_result(loaded);
}

void bind_atomic(Binding& b, const Item& item) {
  const Op* op = &b.op_of(item);
  // A drafted `lr` is always followed by its `sc`, so no reservation outlives an item.
  const bool pair = op->action == Action::load_reserved;
  if (pair) op = b.if_allowed(b.profile.set().find(op->bytes == 4 ? "sc.w" : "sc.d"));
  if (op == nullptr) return;
  const bool may_trap = op->action == Action::amo && b.profile.machine_mode;
  const bool misaligned = may_trap && item.has(Knob::misaligned) && b.profile.misaligned == Misaligned::trap;
  const u64 address = may_trap && item.has(Knob::guarded) && b.guarded.exists() && !b.loop
                          ? b.guarded.data_address(op->bytes, misaligned, true, b.rng)
                          : b.data.address(item, op->bytes, misaligned, true, b.rng);
  Instruction instruction{op};
  if (!point_at(b, instruction, address, item)) return;
  instruction.rs2 = b.registers.source(op->rs2.ordinary, item.b, instruction.rs1, b.rng);
  instruction.imm = draw_immediate({}, *op, b.rng);
  if (pair) return emit_reserved_pair(b, instruction, item);
  // A lone `sc` fails, with a code that the core chooses.
  const bool fails = op->action == Action::store_conditional;
  if (fails && b.loop) return b.emitter.emit(instruction);
  if (!b.registers.choose_destination(instruction, item.d, b.rng)) return;
  b.emitter.emit(instruction);
  b.registers.note_result(instruction.rd);
  if (fails) b.emitter.forget(instruction.rd);
}

}  // namespace

bool point_at(Binding& b, Instruction& instruction, u64 address, const Item& item) {
  const Op& op = *instruction.op;
  const bool dependent = item.a.choice == Choice::recent;
  if (dependent && reuse_base(b, instruction, address, 1U << b.emitter.written(item.a.distance) & ~1U)) return true;
  const bool any_base = !dependent && item.a.choice != Choice::fresh;
  if (any_base && reuse_base(b, instruction, address, ~0U)) return true;

  if (!op.is_atomic()) {
    // Unless the offset is drafted, it is the one that lets a single `lui` make the base.
    const bool split = item.a.choice != Choice::fresh && !op.compressed() && b.rng.one_in(2);
    instruction.imm = split ? sign_extend(address, 12) : draw_immediate(item.a, op, b.rng);
  }
  instruction.rs1 = deliver(b, op.rs1.ordinary, address - instruction.imm, item);
  return instruction.rs1 != kNoRegister;
}

void bind_memory(Binding& b, const Item& item) {
  if (item.is(Class::atomic)) return bind_atomic(b, item);
  const Op& op = b.op_of(item);
  const bool stores = op.action == Action::store;
  Instruction instruction{&op};
  const auto choose_data = [&] {
    instruction.rs2 = b.registers.source(op.rs2.ordinary, item.b, instruction.rs1, b.rng);
    return instruction.rs2 != kNoRegister;
  };
  const bool data_first = stores && item.b.choice == Choice::fresh;
  if (data_first && !choose_data()) return;

  if (b.loop && b.loop->pointer != 0 && has_bit(op.rs1.ordinary, b.loop->pointer)) {
    instruction.rs1 = b.loop->pointer;
    instruction.imm = op.imm.wrap(align_down(b.rng.below(8), op.bytes));
  } else {
    const bool misaligned = item.has(Knob::misaligned) && b.profile.tests_misaligned();
    const u64 address = item.has(Knob::guarded) && b.guarded.exists() && !b.loop
                            ? b.guarded.data_address(op.bytes, misaligned, stores, b.rng)
                            : b.data.address(item, op.bytes, misaligned, stores, b.rng);
    if (!point_at(b, instruction, address, item)) return;
  }
  if (stores && !data_first && !choose_data()) return;
  b.finish(instruction, item);
}

}  // namespace rvscout
