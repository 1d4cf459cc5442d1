// Branches, jumps, loops and calls.
#include <algorithm>
#include <utility>

#include "gen/binding.hpp"
#include "gen/values.hpp"

namespace rvscout {
namespace {

// A distance whose size is spread evenly over its bits.
u64 draw_distance(const Item& item, u64 reach, Rng& rng) {
  constexpr u64 kNear = 128;
  const u64 longest = item.has(Knob::far) ? reach : std::min(reach, kNear);
  return rng.below(longest >> rng.below(std::bit_width(longest) - 3));
}

// Room for code within `reach` of the cursor, in the drafted direction if there is any.
std::optional<Region> choose_target(Binding& b, const Item& item, u64 reach) {
  const u64 here = b.emitter.cursor();
  const u64 distance = draw_distance(item, reach, b.rng);
  Space::Request request{.alignment = b.profile.isa.alignment(), .up_to = 128};
  if (item.has(Knob::backward)) {
    request.hint = here - std::min(here, distance + Space::kSmallest);
    request.lowest = here - std::min(here, reach);
    request.highest = here;
    if (auto target = b.emitter.space.take(request)) return target;
  }
  // A hole that is too small would be lost.
  request.hint = here + std::min(reach, distance + Space::kSmallest + 4);
  request.lowest = here;
  request.highest = here + reach;
  return b.emitter.space.take(request);
}

// Emits a taken branch or a `jal` that skips one instruction.
void skip_one(Binding& b, Instruction instruction, u32 skipped) {
  instruction.imm = instruction.op->size + instruction_size(skipped);
  b.emitter.reserve(8);
  b.emitter.place(instruction.encode());
  b.emitter.place(skipped);
  b.emitter.run();
  ++b.shadows;
}

bool can_afford_shadow(const Binding& b) { return (b.shadows + 1) * 40 <= b.emitter.program.body_instructions; }

// Emits a PC-relative transfer that is known to be taken.
void go(Binding& b, Instruction instruction, const Item& item) {
  const Op& op = *instruction.op;
  if (item.has(Knob::misaligned) && b.profile.tests_misaligned_jumps()) {
    instruction.imm = draw_immediate(item.b, op, b.rng) | 2;
    return b.emitter.emit(instruction);
  }
  if (!item.has(Knob::backward) && !item.has(Knob::far) && can_afford_shadow(b)) {
    return skip_one(b, instruction, random_instruction(b));
  }
  b.emitter.reserve(4);
  b.emitter.trim(12);  // This keeps enough room to fall through, should there be nowhere to go.
  const auto target = choose_target(b, item, op.imm.max());
  instruction.imm = target ? static_cast<i64>(target->base - b.emitter.cursor()) : op.size;
  if (target) {
    b.emitter.trim(op.size);
    b.emitter.transfer(instruction, *target);
  } else {
    b.emitter.emit(instruction);
  }
}

// In a loop the outcome may change from turn to turn, so both ways must be safe.
void branch_in_loop(Binding& b, Instruction branch) {
  const u32 candidates = b.registers.readable() & b.registers.writable();
  if (candidates == 0 || !can_afford_shadow(b)) {
    branch.imm = branch.op->size;
    return b.emitter.emit(branch);
  }
  const u8 reg = b.rng.pick_bit(candidates);
  skip_one(b, branch, Instruction{b.basics.addi, reg, reg, 0, b.rng.between(-2048, 2047)}.encode());
}

// A target that is never reached, but that a predictor may fetch, so it lies in memory.
i64 unused_offset(Binding& b, const Item& item, const Op& op) {
  const auto distance = static_cast<i64>(align_down(draw_distance(item, op.imm.max(), b.rng), 2));
  i64 offset = item.has(Knob::backward) ? -distance - 2 : distance;
  if (!item.has(Knob::misaligned)) offset &= -i64{b.profile.isa.alignment()};
  const bool in_memory = std::ranges::any_of(b.layout.memory, [&](const Region& region) {
    return (region.access & kFetch) != 0 && region.contains(b.emitter.cursor() + offset, 4);
  });
  return in_memory ? offset : op.size;
}

// Sets up a jump through a register, and gives its target.
std::optional<Region> aim_indirect(Binding& b, Instruction& jump, const Item& item) {
  const auto target = choose_indirect_target(b, item);
  // Bit 0 of the sum is ignored.
  if (target && point_at(b, jump, target->base | (b.rng.one_in(8) ? 1 : 0), item)) return target;
  if (target) b.emitter.space.release(*target);
  return std::nullopt;
}

}  // namespace

std::optional<Region> choose_indirect_target(Binding& b, const Item& item) {
  if (item.has(Knob::far) && b.rng.one_in(2)) {
    return b.emitter.space.take(
        {.hint = b.layout.anywhere(kFetch, b.rng), .alignment = b.profile.isa.alignment(), .up_to = 128});
  }
  b.emitter.trim(48);
  return choose_target(b, item, b.basics.jal->imm.max());
}

void bind_branch(Binding& b, const Item& item) {
  const Op& op = b.op_of(item);
  Instruction branch{&op};
  if (!b.registers.choose_sources(branch, item, b.rng)) return;
  if (b.loop) return branch_in_loop(b, branch);

  // Only operands that are one bit apart show whether that bit is compared.
  if (item.has(Knob::aimed)) {
    u8& last = op.rs2.present() ? branch.rs2 : branch.rs1;
    const u64 near = (op.rs2.present() ? b.registers.value(branch.rs1) : 0) ^ bit(b.rng.below(b.profile.isa.xlen));
    last = b.registers.load((op.rs2.present() ? op.rs2 : op.rs1).ordinary, near, b.rng);
    if (last != kNoRegister) emit_branch(b, branch, item);
    return;
  }
  // An operand that the draft leaves open is used to get the drafted outcome.
  const auto taken = [&] { return op.function(b.registers.value(branch.rs1), b.registers.value(branch.rs2)) != 0; };
  if (op.rs2.present() && item.b.choice == OperandDraft::Choice::any) {
    for (int tries = 0; tries < 4 && taken() != item.has(Knob::taken); ++tries) {
      branch.rs2 = tries == 2 ? branch.rs1 : b.rng.pick_bit(b.registers.readable());
    }
    b.registers.hold(branch.rs2);
  }
  emit_branch(b, branch, item);
}

void emit_branch(Binding& b, Instruction branch, const Item& item) {
  const Op& op = *branch.op;
  if (op.function(b.registers.value(branch.rs1), b.registers.value(branch.rs2)) != 0) return go(b, branch, item);
  b.emitter.reserve(4);
  branch.imm = unused_offset(b, item, op);
  b.emitter.emit(branch);
}

void bind_jump(Binding& b, const Item& item) {
  const Op& op = b.op_of(item);
  Instruction jump{&op};
  if (op.rd.present() && (op.rd.ordinary & (b.registers.writable() | 1)) == 0) return;
  if (op.action == Action::jal) {
    b.registers.choose_destination(jump, item.d, b.rng);
    go(b, jump, item);
  } else if (item.has(Knob::misaligned) && b.profile.tests_misaligned_jumps()) {
    if (point_at(b, jump, b.emitter.cursor() | 2, item)) b.finish(jump, item);
  } else if (const auto target = aim_indirect(b, jump, item)) {
    b.registers.choose_destination(jump, item.d, b.rng);
    b.emitter.transfer(jump, *target);
  }
  b.registers.note_result(jump.rd);
}

void open_loop(Binding& b, const Item& item) {
  const u64 turns = b.rng.between(2, item.has(Knob::far) ? 12 : 4);
  if (std::popcount(b.registers.spare()) < 6) return;
  Loop loop{.items_left = 1 + b.rng.below(6), .compressed = item.has(Knob::compressed)};
  loop.counter = b.registers.load(~0U, turns, b.rng);
  const i64 stride = i64{8} << b.rng.below(8);
  if (const u64 first = item.has(Knob::stride) ? b.data.walk(stride, turns, item.a.value, b.rng) : 0) {
    const bool down = item.has(Knob::backward);
    loop.pointer = b.registers.load(~0U, down ? first + stride * (turns - 1) : first, b.rng);
    loop.stride = down ? -stride : stride;
  }
  // The body stays in one piece, within a branch's reach.
  if (!b.emitter.reserve_in_place(2 * b.item_room()) && !b.emitter.move_to_room(2 * b.item_room())) return;
  loop.head = b.emitter.cursor();
  b.registers.lock(loop.counter);
  b.registers.lock(loop.pointer);
  b.loop = loop;
}

void close_loop(Binding& b) {
  const Loop loop = std::exchange(b.loop, std::nullopt).value();
  if (loop.pointer != 0) b.emitter.emit({b.basics.addi, loop.pointer, loop.pointer, 0, loop.stride});
  b.emitter.emit({b.basics.addi, loop.counter, loop.counter, 0, -1});
  const auto offset = static_cast<i64>(loop.head - b.emitter.cursor());
  const Op* brief = loop.compressed ? b.short_branch : nullptr;
  const bool fits = brief != nullptr && brief->imm.fits(offset) && has_bit(brief->rs1.ordinary, loop.counter);
  b.emitter.emit({fits ? brief : b.basics.bne, 0, loop.counter, 0, offset});
  b.registers.unlock(loop.counter);
  b.registers.unlock(loop.pointer);
}

void open_call(Binding& b, const Item& item) {
  constexpr std::size_t kDeepest = 3;
  constexpr u32 kLinkRegisters = 1U << 1 | 1U << 5;  // Return-address predictors watch these.
  const Op& op = b.op_of(item);
  if (b.calls.size() == kDeepest || std::popcount(b.registers.spare()) < 7) return;
  const bool conventional = (b.registers.spare() & kLinkRegisters) != 0 && !b.rng.one_in(4);
  Instruction call{&op, b.registers.take(op.rd.ordinary & (conventional ? kLinkRegisters : ~0U), b.rng)};
  if (call.rd == kNoRegister) return;

  constexpr u64 kKept = 2 * Space::kSmallest;  // This holds the call and the code that it returns to.
  std::optional<Region> target = op.action == Action::jalr ? aim_indirect(b, call, item) : std::nullopt;
  b.emitter.reserve(kKept);
  b.emitter.trim(kKept);
  if (op.action == Action::jal) {
    target = choose_target(b, item, op.imm.max());
    if (target) call.imm = static_cast<i64>(target->base - b.emitter.cursor());
  }
  if (!target) return;
  b.calls.push_back({b.emitter.split(op.size), 1 + b.rng.below(6), call.rd, item.has(Knob::compressed)});
  b.emitter.transfer(call, *target);
  b.registers.lock(call.rd);
}

void close_call(Binding& b) {
  const Call call = b.calls.back();
  b.calls.pop_back();
  const bool brief = call.compressed && b.short_return != nullptr;
  b.emitter.transfer({brief ? b.short_return : b.basics.jalr, 0, call.link}, call.continuation);
  b.registers.unlock(call.link);
}

}  // namespace rvscout
