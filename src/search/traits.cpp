#include "search/traits.hpp"

namespace rvscout {
namespace {

using Choice = OperandDraft::Choice;

enum Family : u8 {
  kKind,
  kSubject,
  kForm,
  kValues,
  kDependence,
  kTwists,
  kInterrupt,
  kStalls,
  kSetting,
  kSequence,
  kHalted,
  kHeldUp
};

// An item's kind, with the parts of a decoder that an illegal instruction can meet told apart.
enum Sort : u8 { kShort = kKindCount, kRegisters, kImmediate, kSystem, kAbsentCsr };
static_assert(kAbsentCsr < 32);

u32 sort_of(const Item& item) {
  const u32 bits = item.subject;
  if (item.kind != Kind::illegal) return index_of(item.kind);
  if (instruction_size(bits) == 2) return kShort;
  if ((bits & 0x77) == 0x33) return kRegisters;
  if ((bits & 0x77) == 0x13) return kImmediate;
  if ((bits & 0x7f) == 0x73) return (bits & 0x3000) == 0 ? kSystem : kAbsentCsr;
  return index_of(item.kind);
}

Trait trait(Family family, u32 sort, u32 detail) {
  return {static_cast<u32>((family * 32 + sort) << Trait::kDetailBits | detail)};
}

// From 0 to 10. Several corners are the same value, and the rest are alike.
u32 value_of(OperandDraft operand, bool is_immediate) {
  constexpr std::array<u8, kCorners> kCorner{4, 5, 6, 7, 8, 4, 6, 7, 8, 9, 10, 9, 10, 9, 10, 9};
  const u32 drawn = operand.value == ValueKind::corner  ? kCorner[operand.corner]
                    : operand.value == ValueKind::small ? 3
                                                        : 2;
  return is_immediate || operand.choice == Choice::fresh ? drawn : operand.choice == Choice::zero ? 4 : 0;
}

u32 dependence_of(OperandDraft operand) {
  return operand.choice == Choice::recent ? operand.distance : operand.choice == Choice::same ? 5 : 0;
}

u32 twists_of(const Item& item, EnumSet<Knob> which) {
  u32 mask = 0;
  for (std::size_t knob = 0; knob < kTwistCount; ++knob) mask |= which.has(static_cast<Knob>(knob)) ? 1U << knob : 0;
  return item.twists & mask;
}

// Three views of what the item is, each finer than the last.
std::array<u32, 3> subject_of(const InstructionSet& set, const Item& item) {
  const u32 subject = item.subject;
  if (item.kind == Kind::illegal) {
    // By the fields that a decoder looks at.
    if (instruction_size(subject) == 2) {
      const u32 zeros = ((subject & 0xf80) == 0 ? 4 : 0) | ((subject & 0x7c) == 0 ? 8 : 0);
      return {subject & 0xe003, (subject & 0xfc63) | zeros, (subject & 0xfc7f)};
    }
    const u32 major = (subject & 0x7f) | (subject >> 5 & 0x380);
    const u32 code = subject >> 20;
    switch (sort_of(item)) {
      case kAbsentCsr: return {code >> 4, code, code << 3 | major >> 7};
      // With no registers, as in `mret`, the whole upper part is a function code.
      case kSystem: return {major, (subject & 0xfff80) == 0 ? 1 + code : 0, major | code >> 5 << 10};
      case kImmediate: return {major | code >> 7 << 10, major | code >> 5 << 10, major | code << 10};
      case kRegisters: return {major, major | code >> 5 << 10, major | code << 10};
      default: return {major, major | code >> 7 << 10, 0};
    }
  }
  if (item.kind == Kind::pmp) return {subject & ~u32{kAnyAccess}, subject & 0xff, subject};
  const Op& op = set.ops()[item.op];
  if (item.is(Class::csr)) {
    const u32 number = item.has(Knob::alias) ? csr::kCount : subject % csr::kCount;
    const u32 replaces = op.action == Action::csr_write ? 1 : 0;
    const u32 wide = op.rs1.present() ? 1 + value_of(item.a, false) : 0;
    return {number << 1 | replaces, number << 9 | item.op, number << 6 | wide << 1 | replaces};
  }
  const bool has_operands = index_of(item.kind) < kClassCount;
  const u32 a = has_operands && op.rs1.present() ? value_of(item.a, op.bytes != 0) : 0;
  const u32 b = has_operands && (op.rs2.present() || op.imm.present()) ? value_of(item.b, !op.rs2.present()) : 0;
  const u32 flow = twists_of(item, {Knob::taken, Knob::backward, Knob::misaligned, Knob::aimed});
  return {item.op, u32{item.op} << 12 | flow, u32{item.op} << 8 | (item.has(Knob::aimed) ? 0 : a << 4 | b)};
}

constexpr float kLongWait = 1.5F;

u32 level_of(Odds odds, u8 longest) { return odds == 0 ? 0 : mean_wait(odds, longest) < kLongWait ? 1 : 2; }

}  // namespace

float Trait::prior(u32 group) {
  constexpr std::array kByFamily{0.06F, 1.F, 1.F, 6.F, 0.12F, 0.06F, 0.5F, 0.12F, 0.12F, 0.12F, 10.F, 1.F};
  constexpr float kOwnLogic = 10;  // which a CSR, an illegal encoding or a scenario is likely to have
  const u32 family = group / 32;
  const u32 sort = group % 32;
  if ((family == kSubject || family == kForm) && (sort >= kClassCount || sort == index_of(Class::csr)))
    return kOwnLogic;
  return family < kByFamily.size() ? kByFamily.at(family) : 0;
}

OwnTraits own_traits(const InstructionSet& set, const Item& item) {
  const auto [subject, form, values] = subject_of(set, item);
  const u32 sort = sort_of(item);
  const u32 a = dependence_of(item.a);
  const bool delivered = item.is(Class::load) || item.is(Class::store) || item.is(Class::jump) || item.is(Class::csr);
  const u32 dependence = delivered && item.a.choice == Choice::recent
                             ? 1U << 9 | index_of(item.source) << 3 | a
                             : a << 6 | dependence_of(item.b) << 3 | dependence_of(item.d);
  const u32 twists = twists_of(
      item, item.kind == Kind::halt   ? EnumSet{Knob::step, Knob::trigger}
            : item.kind == Kind::mode ? EnumSet{Knob::user, Knob::far}
                                      : EnumSet{Knob::far, Knob::misaligned, Knob::alias, Knob::stride, Knob::guarded});
  const u32 interrupt = item.has(Knob::interrupt) ? 64 | item.line << 1 | (item.has(Knob::pulse) ? 1 : 0) : 0;
  return {trait(kKind, sort, 0),
          trait(kTwists, sort, twists),
          trait(kDependence, sort, dependence),
          trait(kInterrupt, sort, interrupt),
          trait(kSubject, sort, subject),
          trait(kForm, sort, form),
          trait(kValues, sort, values)};
}

Trait sequence_trait(const Item& first, const Item& second, bool data_waits) {
  const u32 kind = index_of(second.kind);
  if (first.kind == Kind::halt) {
    const u32 op = second.is(Class::system) ? second.op : 0;
    return trait(kHalted, kind, op << 2 | twists_of(first, {Knob::step, Knob::trigger}) >> index_of(Knob::step));
  }
  const u32 close = (dependence_of(second.a) == 1 ? 1 : 0) | (dependence_of(second.b) == 1 ? 2 : 0);
  if (data_waits && is_access(first)) return trait(kHeldUp, kind, second.op);
  return trait(kSequence, kind, index_of(first.kind) << 2 | close);
}

void add_context_traits(const Setting& setting, const Packet& packet, std::vector<Trait>& traits) {
  const Stalls& stalls = packet.stalls;
  const u32 waits = level_of(stalls.fetch, stalls.longest) * 3 + level_of(stalls.data, stalls.longest);
  u32 whole = 0;
  for (const bool choice : {setting.far, setting.nested, setting.nmi}) whole = whole << 1 | (choice ? 1 : 0);
  for (const Item& item : packet.items) {
    const u32 interrupted = item.has(Knob::interrupt) ? 1 : 0;
    traits.push_back(trait(kStalls, index_of(item.kind), waits << 1 | interrupted));
    traits.push_back(trait(kSetting, index_of(item.kind), whole << 1 | interrupted));
    if (&item != packet.items.data())
      traits.push_back(sequence_trait((&item)[-1], item, mean_wait(stalls.data, stalls.longest) >= kLongWait));
  }
}

}  // namespace rvscout
