// Instructions that compilers never emit: hints, illegal encodings and self-modifying code.
#include <algorithm>

#include "gen/binding.hpp"
#include "gen/values.hpp"

namespace rvscout {
namespace {

u32 random_operands(const Op& op, Rng& rng) { return op.match | (rng.next() & ~op.mask & low_mask(8 * op.size)); }

// Whether a core may give the bits a meaning that its ISA string does not show.
bool may_be_defined(const Profile& profile, u32 bits) {
  const u32 opcode = bits & 0x7f;
  const bool custom = opcode == 0x0b || opcode == 0x2b || opcode == 0x5b || opcode == 0x7b;
  const bool longer = (opcode & 0x1f) == 0x1f;
  return custom || longer || profile.is_avoided(bits) ||
         std::ranges::any_of(profile.avoided, [&](const Encoding& encoding) {
           return encoding.size == instruction_size(bits) && encoding.matches(bits);
         });
}

// One change to a legal instruction: an operand made zero, or one or two fixed bits flipped.
u32 near_miss(const Op& op, Rng& rng) {
  const u32 bits = random_operands(op, rng);
  const u32 fixed = op.mask & ~3U;
  switch (rng.below(6)) {
    case 0: return bits & ~op.imm.insert(-1);
    case 1: return bits & ~op.rd.insert(~0U) & ~op.rs1.insert(~0U);
    case 2: return bits ^ 1U << rng.pick_bit(fixed) ^ 1U << rng.pick_bit(fixed);
    default: return op.reserved_bits != 0 && rng.one_in(2) ? bits : bits ^ 1U << rng.pick_bit(fixed);
  }
}

// An access to a CSR that does not exist, one bit away from one that does.
std::optional<u32> absent_csr_access(Binding& b) {
  const u16 number = b.rng.pick(b.profile.csrs()).number ^ 1U << b.rng.below(12);
  const bool custom = (number & 0xc0) == 0xc0 || number >> 8 == 8;
  // Debug and security CSRs, medeleg and mideleg, and further PMP entries may be there unannounced.
  const bool optional =
      number >> 8 == 7 || number >> 1 == 0x302 >> 1 || csr::is_pmpcfg(number) || csr::is_pmpaddr(number);
  const std::vector<u16>& ops = b.drafter.ops(index_of(Class::csr));
  if (custom || optional || ops.empty() || b.profile.find_csr(number) != nullptr) return std::nullopt;
  const Op& op = b.profile.set().ops()[b.rng.pick(ops)];
  const u32 named = b.registers.writable() | 1;
  const auto rd = static_cast<u8>(b.rng.pick_bit(named));
  const auto rs1 = static_cast<u8>(b.rng.pick_bit(named));
  return Instruction{&op, rd, rs1, 0, static_cast<i64>(b.rng.below(32) << 12 | number)}.encode();
}

// Its reserved rd field names a register that we can afford to lose, should the core write it.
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
  if (b.hintable.empty()) return;
  const Op& op = *b.rng.pick(b.hintable);
  if (op.action == Action::fence) return emit_odd_fence(b, op);
  Instruction hint{&op, 0, 0, 0, draw_immediate(item.b.value, op, b.rng)};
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
  const InstructionSet& set = b.profile.set();
  for (int tries = 0; tries < 32; ++tries) {
    if (b.rng.one_in(24)) {
      if (const auto access = absent_csr_access(b); access && !b.profile.is_avoided(*access))
        return b.emitter.emit_bits(*access);
    }
    const Op& op = b.rng.pick(set.ops());
    if (op.compressed() && !item.has(Knob::compressed)) continue;
    const u32 bits = near_miss(op, b.rng);
    if (set.decode(bits).op != nullptr || may_be_defined(b.profile, bits)) continue;
    // All zeros is reserved in form, but the specification makes it illegal.
    if (set.match(bits) == nullptr || b.profile.reserved_traps || bits == 0) return b.emitter.emit_bits(bits);
  }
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
