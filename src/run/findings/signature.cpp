#include "run/findings/signature.hpp"

#include <algorithm>

namespace rvscout {
namespace {

using Fails = std::function<bool(const PinnedInstruction&)>;

// Whether the failure survives most changes of a single bit in these operands. Unlike a random
// value, so small a change seldom wakes another bug.
bool tolerates_flips(const PinnedInstruction& pin, bool first, bool second, unsigned xlen, const Fails& fails) {
  constexpr unsigned kFlips = 16;
  unsigned failed = 0;
  for (unsigned i = 0; i < kFlips; ++i) {
    const u64 flip = bit(i * xlen / kFlips + i % 2);
    failed +=
        fails({pin.bits, pin.rs1_value ^ (first ? flip : 0), pin.rs2_value ^ (second ? flip : 0), pin.loaded}) ? 1 : 0;
  }
  return failed > kFlips / 4;
}

// As `add`, `addi` and `c.add` do.
bool does_the_same(const Op& a, const Op& b) { return a.execute == b.execute; }

Class unit_of(const Op& op) { return op.cls == Class::alu_imm || op.cls == Class::upper ? Class::alu : op.cls; }

// The culprit's op, or its whole unit, or all that act alike, if at least half of those fail in its place.
std::set<u16> failing_ops(const Profile& profile, const PinnedInstruction& pin, const Fails& fails) {
  const Instruction culprit = profile.set().decode(pin.bits);
  const Op& own = *culprit.op;
  struct Count {
    unsigned tried = 0;
    unsigned failed = 0;
    [[nodiscard]] bool most() const { return failed >= 2 && 2 * failed >= tried; }
  } unit, action;
  std::vector<const Op*> alike{&own};
  for (const Op& op : profile.set().ops()) {
    const bool computes = op.action == Action::compute;
    if (op.action != own.action || op.compressed() || (computes && !op.rs2.present()) || !profile.can_run(op)) continue;
    if (op.bytes > own.bytes && (pin.rs1_value + culprit.imm) % op.bytes != 0) continue;
    Instruction other{&op, culprit.rd, culprit.rs1, culprit.rs2, computes ? 0 : culprit.imm};
    PinnedInstruction changed = pin;
    if (computes && !own.rs2.present()) {
      other.rs2 = culprit.rs1 == 11 ? 12 : 11;
      changed.rs2_value = culprit.imm & profile.isa.mask();
    }
    changed.bits = other.encode();
    const unsigned failed = fails(changed) ? 1 : 0;
    // Each branch shares its comparison with its opposite.
    if (failed != 0 && own.cls == Class::branch) alike.push_back(&op);
    action = {action.tried + 1, action.failed + failed};
    if (unit_of(op) == unit_of(own)) unit = {unit.tried + 1, unit.failed + failed};
  }
  std::set<u16> ops;
  for (const Op& op : profile.set().ops()) {
    if (std::ranges::any_of(alike, [&](const Op* each) { return does_the_same(op, *each); }) ||
        (op.action == own.action && (action.most() || (unit.most() && unit_of(op) == unit_of(own))))) {
      ops.insert(op.id);
    }
  }
  return ops;
}

}  // namespace

bool Signature::is_same_bug(const Signature& other) const {
  if (symptom != other.symptom) return false;
  const bool share_op = std::ranges::any_of(ops, [&](u16 op) { return other.ops.contains(op); });
  if (!ops.empty() || !other.ops.empty()) return share_op && corners == other.corners;
  if (!tells_kinds_apart) return true;
  // Shrinking may leave in more than is needed.
  return (kinds & other.kinds) == kinds || (kinds & other.kinds) == other.kinds;
}

void Signature::steer(Draft& draft) const {
  for (Packet& packet : draft.packets) {
    std::erase_if(packet.items, [&](const Item& item) {
      const std::size_t kind = index_of(item.kind);
      return (kind < kClassCount && ops.contains(item.op)) || (!interrupt && has_bit(kinds, kind));
    });
    for (Item& item : packet.items) {
      if (interrupt) item.clear(Knob::interrupt);
    }
  }
}

Draft lone_draft(const Profile& profile, const Setting& setting, const PinnedInstruction& pin) {
  const Instruction instruction = profile.set().decode(pin.bits);
  const Item item{.twists = instruction.imm < 0 ? Twists{Knob::backward} : Twists{},
                  .op = instruction.op->id,
                  .pin = 1,
                  .kind = kind_of(instruction.op->cls)};
  return {{.seed = setting.seed, .halts = setting.halts, .interrupts = setting.interrupts}, {{{item}, {}}}, {pin}};
}

Signature lone_signature(const Profile& profile, const Failure& failure, const Fails& fails) {
  const PinnedInstruction& pin = failure.culprit;
  const Instruction culprit = profile.set().decode(pin.bits);
  const unsigned xlen = profile.isa.xlen;
  Signature signature{failure.symptom, failing_ops(profile, pin, fails)};
  // x0 cannot be changed, nor one register apart from itself.
  Instruction apart = culprit;
  if (!culprit.op->compressed() && culprit.op->rs1.present()) apart.rs1 = 10;
  if (!culprit.op->compressed() && culprit.op->rs2.present()) apart.rs2 = 11;
  const PinnedInstruction varied{apart.encode(), pin.rs1_value, pin.rs2_value, pin.loaded};
  const bool is_address = culprit.op->bytes != 0;
  if (!fails(varied) ||
      (!is_address && apart.rs1 != 0 && apart.rs2 != 0 && tolerates_flips(varied, true, true, xlen, fails)))
    return signature;
  if (apart.rs1 != 0 && !is_address && is_corner(pin.rs1_value, xlen) &&
      !tolerates_flips(varied, true, false, xlen, fails)) {
    signature.corners[0] = pin.rs1_value;
  }
  if (apart.rs2 != 0 && is_corner(pin.rs2_value, xlen) && !tolerates_flips(varied, false, true, xlen, fails)) {
    signature.corners[1] = pin.rs2_value;
  }
  return signature;
}

Signature shrunk_signature(const Failure& failure, const Draft& draft) {
  Signature signature{failure.symptom};
  signature.tells_kinds_apart = failure.symptom != failure.title && failure.symptom != Failure::kWrongOperand;
  for (const Packet& packet : draft.packets) {
    for (const Item& item : packet.items) {
      if (!is_plain(item.kind)) signature.kinds |= 1U << index_of(item.kind);
      signature.interrupt |= item.has(Knob::interrupt);
    }
  }
  return signature;
}

}  // namespace rvscout
