// Instructions that compilers never emit: hints, illegal encodings and self-modifying code.
#include "gen/binding.hpp"
#include "gen/values.hpp"

namespace rvscout {
namespace {

// The fence's reserved rd field names a register that we can afford to lose, should the core write it.
void emit_odd_fence(Binding& b, const Op& op) {
  const u8 rd = b.loop ? 0 : b.registers.take(~0U, b.rng);
  const u32 bits = (random_operands(op, b.rng) & ~formats::kRdField.insert(31)) | formats::kRdField.insert(rd);
  if (b.is_avoided(op, bits)) return;
  b.emitter.emit_bits(bits);
  if (b.is_open(op, bits)) b.emitter.forget(rd);
}

}  // namespace

u32 random_instruction(Binding& b) {
  const InstructionSet& set = b.profile.set();
  for (;;) {
    const u32 bits = random_operands(b.rng.pick(set.ops()), b.rng);
    const Instruction decoded = set.decode(bits);
    const u32 named = 1U << decoded.rd | 1U << decoded.rs1 | 1U << decoded.rs2;
    if (b.if_allowed(decoded.op) != nullptr && (named & b.constraints.reserved_registers) == 0) return bits;
    if (b.rng.one_in(16)) return Instruction{b.basics.addi}.encode();
  }
}

void bind_hint(Binding& b, const Item& item) {
  const Op& op = b.op_of(item);
  if (op.action == Action::fence) return emit_odd_fence(b, op);
  Instruction hint{&op, 0, 0, 0, draw_immediate(item.b, op, b.rng)};
  if (!b.registers.choose_sources(hint, item, b.rng)) return;
  if (op.hint_if_imm_zero && (op.rd.mask != 31 || b.rng.one_in(2))) {
    hint.rd = hint.rs1;
    hint.imm = 0;
  } else if (op.tied()) {
    hint.rs1 = 0;
  }
  b.emitter.emit(hint);
}

void bind_illegal(Binding& b, const Item& item) {
  if (item.subject != Subjects::kNone) b.emitter.emit_bits(item.subject);
}

// The instruction after `fence.i` is replaced when it has most likely been fetched already.
void bind_self_modify(Binding& b, const Item& /*item*/) {
  Emitter& emitter = b.emitter;
  const u8 result = b.registers.take(~0U, b.rng);
  const auto variant = [&] { return Instruction{b.basics.addi, result, 0, 0, b.rng.between(-2048, 2047)}.encode(); };
  const u8 word = b.registers.load(~0U, sign_extend(variant(), 32), b.rng);
  const u8 pointer = b.registers.take(~0U, b.rng);
  emitter.reserve(20);
  if (!emitter.can_overwrite_code()) return;
  if (emitter.cursor() % 4 != 0) {
    if (b.short_nop == nullptr) return;
    emitter.emit({b.short_nop});
  }
  emitter.place(Instruction{b.basics.auipc, pointer}.encode());
  emitter.place(Instruction{b.basics.sw, 0, pointer, word, 12}.encode());
  emitter.place(Instruction{b.basics.fence_i}.encode());
  emitter.place(variant());
  emitter.run();
  b.registers.note_result(result);
}

}  // namespace rvscout
