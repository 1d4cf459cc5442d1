#include "search/traits.hpp"

namespace rvscout {
namespace {

using Choice = OperandDraft::Choice;
using Family = Trait::Family;

struct FamilyInfo {
  std::string_view name;
  float prior;            // How likely the family's groups are to matter.
  unsigned member_shift;  // Where the digest puts the member, which is above the family's usual details.
};

// The rows are in the order of Trait::Family.
constexpr auto kFamilyInfo = std::to_array<FamilyInfo>({
    {"kind", 0.06F, 0},        // The item is of this sort.
    {"subject", 1, 0},         // Its op, CSR, PMP entry or illegal encoding, seen coarsely.
    {"form", 1, 12},           // Its subject seen more finely, such as an op with the outcome of its branch.
    {"values", 6, 8},          // Its subject seen most finely, such as an op with its operands' values.
    {"dependence", 0.12F, 3},  // Which earlier instructions wrote its registers.
    {"twists", 0.06F, 0},      // The twists that change where it goes.
    {"interrupt", 0.5F, 0},    // The interrupt that rises near it.
    {"stalls", 0.12F, 0},      // The wait states of its packet.
    {"setting", 0.12F, 0},     // The setting of its program.
    {"sequence", 0.12F, 2},    // The kind of the item before it.
    {"halted", 10, 2},         // It follows a halt request.
    {"held up", 1, 0},         // It follows a slow access.
});
static_assert(kFamilyInfo.size() == Trait::kFamilies);

constexpr auto kIllegalSortNames = std::to_array<std::string_view>(
    {"illegal short", "illegal registers", "illegal immediate", "illegal system", "absent csr"});
static_assert(kKindCount + kIllegalSortNames.size() == Trait::kSorts);

// One field of a detail.
struct DetailField {
  u32 value;
  unsigned width;
};

// Lays fields side by side. The first takes the lowest bits.
template <class... Rest>
constexpr u32 pack(DetailField first, Rest... rest) {
  if constexpr (sizeof...(rest) == 0) {
    return first.value;
  } else {
    return first.value | pack(rest...) << first.width;
  }
}

constexpr DetailField flag(bool is_set) { return {is_set ? 1U : 0U, 1}; }

// The bit of a detail that each twist sets. These are part of the saved form, and so they do not
// follow the order of the knobs.
enum TwistBit : u8 {
  kTaken = 0,
  kBackward = 1,
  kFar = 2,
  kMisaligned = 3,
  kAlias = 4,
  kStride = 5,
  kGuarded = 6,
  kUser = 7,
  kAimed = 10,
  kStep = 12,
  kTrigger = 13,
};

u32 twist(const Item& item, Knob knob, TwistBit place) { return (item.has(knob) ? 1U : 0U) << place; }

// This bit of a `dependence` detail says that the member is the class that delivers the first operand.
constexpr u32 kDelivered = 1U << 9;

// The fields of a 32-bit encoding that a decoder looks at, in the specification's words.
struct DecodedFields {
  explicit DecodedFields(u32 bits)
      : opcode{bits & 0x7f, 7},
        funct3{bits >> 12 & 7, 3},
        funct5{bits >> 27, 5},
        funct7{bits >> 25, 7},
        funct12{bits >> 20, 12},
        has_operands((bits & 0xfff80) != 0) {}

  DetailField opcode, funct3, funct5, funct7, funct12;
  bool has_operands;  // One of rd, funct3 and rs1 is not zero.
};

u32 sort_of(const Item& item) {
  constexpr u32 kOpImm = 0x13;
  constexpr u32 kOp = 0x33;
  constexpr u32 kSystem = 0x73;
  constexpr u32 kWordForm = 0x08;  // This bit turns OP into OP-32, and OP-IMM into OP-IMM-32.
  if (item.kind != Kind::illegal) return index_of(item.kind);
  if (instruction_size(item.subject) == 2) return Trait::kIllegalShort;
  const DecodedFields fields(item.subject);
  const u32 opcode = fields.opcode.value;
  if ((opcode & ~kWordForm) == kOp) return Trait::kIllegalRegisters;
  if ((opcode & ~kWordForm) == kOpImm) return Trait::kIllegalImmediate;
  if (opcode == kSystem) return fields.funct3.value % 4 == 0 ? Trait::kIllegalSystem : Trait::kAbsentCsr;
  return index_of(item.kind);
}

// What a trait says, apart from its family and sort.
struct Fact {
  u32 detail = 0;
  u16 member = 0;
};

Trait trait(Family family, u32 sort, Fact fact) { return {family, static_cast<u8>(sort), fact.member, fact.detail}; }

// Sorts an operand's value into classes from 0 to 10, where 0 means whatever the register held.
// Corners that give the same value, or similar values, share a class.
u32 value_of(OperandDraft operand, bool is_immediate) {
  constexpr u32 kUniform = 2;
  constexpr u32 kSmall = 3;
  constexpr u32 kZero = 4;
  constexpr std::array<u8, kCorners> kCorner{4, 5, 6, 7, 8, 4, 6, 7, 8, 9, 10, 9, 10, 9, 10, 9};
  const u32 drawn = operand.value == ValueKind::corner  ? kCorner[operand.corner]
                    : operand.value == ValueKind::small ? kSmall
                                                        : kUniform;
  return is_immediate || operand.choice == Choice::fresh ? drawn : operand.choice == Choice::zero ? kZero : 0;
}

// Gives the distance from 1 to 4 for a recent register, 5 for a repeated one, and otherwise 0.
DetailField dependence_of(OperandDraft operand) {
  return {operand.choice == Choice::recent ? operand.distance : operand.choice == Choice::same ? 5U : 0U, 3};
}

// The facts of the families `subject`, `form` and `values`. Each is a finer view than the one before.
using Views = std::array<Fact, 3>;

Views views_of_illegal(u32 bits, u32 sort) {
  if (sort == Trait::kIllegalShort) {
    constexpr u32 kQuadrantAndFunct3 = 0xe003;
    constexpr u32 kFunctionCodes = 0xfc63;  // These are the quadrant, funct6 and funct2.
    constexpr u32 kRdField = 0x0f80;
    constexpr u32 kRs2Field = 0x007c;
    const u32 zero_registers = ((bits & kRdField) == 0 ? 4 : 0) | ((bits & kRs2Field) == 0 ? 8 : 0);
    return {{{bits & kQuadrantAndFunct3},
             {(bits & kFunctionCodes) | zero_registers},
             {bits & (kFunctionCodes | kRs2Field)}}};
  }
  const DecodedFields f(bits);
  const Fact major{pack(f.opcode, f.funct3)};
  const Fact with_funct5{pack(f.opcode, f.funct3, f.funct5)};
  const Fact with_funct7{pack(f.opcode, f.funct3, f.funct7)};
  const Fact with_funct12{pack(f.opcode, f.funct3, f.funct12)};
  switch (sort) {
    // The CSR's number is in funct12. The coarsest view takes 16 neighbouring CSRs together.
    case Trait::kAbsentCsr: return {{{f.funct12.value / 16}, {f.funct12.value}, {pack(f.funct3, f.funct12)}}};
    // With no operands, as in `mret`, the whole of funct12 is a function code.
    case Trait::kIllegalSystem: return {major, {f.has_operands ? 0 : 1 + f.funct12.value}, with_funct7};
    case Trait::kIllegalImmediate: return {with_funct5, with_funct7, with_funct12};
    case Trait::kIllegalRegisters: return {major, with_funct7, with_funct12};
    default: return {major, with_funct5, {}};
  }
}

Views views_of_csr(const Op& op, const Item& item) {
  const DetailField number{item.has(Knob::alias) ? u32{csr::kCount} : item.subject % u32{csr::kCount}, 13};
  const DetailField replaces = flag(op.action == Action::csr_write);
  const DetailField operand{op.rs1.present() ? 1 + value_of(item.a, false) : 0, 5};
  return {{{pack(replaces, number)}, {number.value, item.op}, {pack(replaces, operand, number)}}};
}

Views views_of(const InstructionSet& set, const Item& item, u32 sort) {
  if (item.kind == Kind::illegal) return views_of_illegal(item.subject, sort);
  if (item.kind == Kind::pmp) {
    const PmpSubject pmp = PmpSubject::unpack(item.subject);
    const PmpSubject without_permissions{pmp.entry, static_cast<u8>(pmp.config & ~kAnyAccess)};
    return {{{without_permissions.packed()}, {pmp.config}, {pmp.packed()}}};
  }
  const Op& op = set.ops()[item.op];
  if (item.is(Class::csr)) return views_of_csr(op, item);
  const bool has_values = index_of(item.kind) < kClassCount && !item.has(Knob::aimed);
  const DetailField a{has_values && op.rs1.present() ? value_of(item.a, op.bytes != 0) : 0, 4};
  const DetailField b{has_values && (op.rs2.present() || op.imm.present()) ? value_of(item.b, !op.rs2.present()) : 0,
                      4};
  const u32 flow = twist(item, Knob::taken, kTaken) | twist(item, Knob::backward, kBackward) |
                   twist(item, Knob::misaligned, kMisaligned) | twist(item, Knob::aimed, kAimed);
  return {{{0, item.op}, {flow, item.op}, {pack(b, a), item.op}}};
}

// The twists that matter to where an item of this kind goes.
u32 twists_of(const Item& item) {
  if (item.kind == Kind::halt) return twist(item, Knob::step, kStep) | twist(item, Knob::trigger, kTrigger);
  const u32 far = twist(item, Knob::far, kFar);
  if (item.kind == Kind::mode) return far | twist(item, Knob::user, kUser);
  return far | twist(item, Knob::misaligned, kMisaligned) | twist(item, Knob::alias, kAlias) |
         twist(item, Knob::stride, kStride) | twist(item, Knob::guarded, kGuarded);
}

constexpr float kLongWait = 1.5F;

// Gives 0 for no wait states, 1 for short waits and 2 for long ones.
u32 level_of(Odds odds, u8 longest) { return odds == 0 ? 0 : mean_wait(odds, longest) < kLongWait ? 1 : 2; }

}  // namespace

Trait::List Trait::list() const {
  const List op_if_any = sort < kKindCount && has_op(sort) ? List::ops : List::none;
  switch (family) {
    case Family::subject:
    case Family::values: return sort == index_of(Class::csr) ? List::none : op_if_any;
    case Family::form:
    case Family::held_up: return op_if_any;
    case Family::halted: return sort == index_of(Class::system) ? List::ops : List::none;
    case Family::dependence: return (detail & kDelivered) != 0 ? List::sorts : List::none;
    case Family::sequence: return List::sorts;
    default: return List::none;
  }
}

u32 Trait::digest() const {
  constexpr unsigned kGroupShift = 22;
  constexpr unsigned kCsrShift = 9;
  const u32 padded_group = index_of(family) * align_up(kSorts, 32) + sort;
  // In the form of a CSR instruction, the CSR says more than the op does, and so it goes above the op.
  const u32 fact = family == Family::form && sort == index_of(Class::csr)
                       ? detail << kCsrShift ^ member
                       : u32{member} << kFamilyInfo[index_of(family)].member_shift ^ detail;
  return (padded_group << kGroupShift ^ fact) * 0x9e3779b1U;
}

float Trait::prior(u32 group) {
  constexpr float kOwnLogic = 10;  // A CSR, an illegal encoding or a scenario is likely to have logic of its own.
  const auto family = static_cast<Family>(group / kSorts);
  const u32 sort = group % kSorts;
  const bool has_own_logic = sort >= kClassCount || sort == index_of(Class::csr);
  if ((family == Family::subject || family == Family::form) && has_own_logic) return kOwnLogic;
  return kFamilyInfo.at(index_of(family)).prior;
}

Names Trait::family_names() {
  Names names;
  for (const FamilyInfo& family : kFamilyInfo) names.emplace_back(family.name);
  return names;
}

Names Trait::sort_names() {
  Names names;
  for (std::size_t kind = 0; kind < kKindCount; ++kind) names.emplace_back(kind_name(kind));
  names.insert(names.end(), kIllegalSortNames.begin(), kIllegalSortNames.end());
  return names;
}

Names op_names(const InstructionSet& set) {
  Names names;
  for (const Op& op : set.ops()) names.emplace_back(op.name);
  return names;
}

OwnTraits own_traits(const InstructionSet& set, const Item& item) {
  const u32 sort = sort_of(item);
  const auto [subject, form, values] = views_of(set, item, sort);
  const DetailField a = dependence_of(item.a);
  const bool delivered = item.is(Class::load) || item.is(Class::store) || item.is(Class::jump) || item.is(Class::csr);
  const Fact dependence = delivered && item.a.choice == Choice::recent
                              ? Fact{kDelivered | a.value, static_cast<u16>(item.source)}
                              : Fact{pack(dependence_of(item.d), dependence_of(item.b), a)};
  const u32 interrupt =
      item.has(Knob::interrupt) ? pack(flag(item.has(Knob::pulse)), DetailField{item.line, 5}, flag(true)) : 0;
  return {trait(Family::kind, sort, {}),
          trait(Family::twists, sort, {twists_of(item)}),
          trait(Family::dependence, sort, dependence),
          trait(Family::interrupt, sort, {interrupt}),
          trait(Family::subject, sort, subject),
          trait(Family::form, sort, form),
          trait(Family::values, sort, values)};
}

Trait sequence_trait(const Item& first, const Item& second, bool data_waits) {
  const u32 kind = index_of(second.kind);
  if (first.kind == Kind::halt) {
    const u32 orders = pack(flag(first.has(Knob::step)), flag(first.has(Knob::trigger)));
    return trait(Family::halted, kind, {orders, second.is(Class::system) ? second.op : u16{0}});
  }
  if (data_waits && is_access(first)) return trait(Family::held_up, kind, {0, second.op});
  const u32 adjacent = pack(flag(dependence_of(second.a).value == 1), flag(dependence_of(second.b).value == 1));
  return trait(Family::sequence, kind, {adjacent, static_cast<u16>(first.kind)});
}

void add_context_traits(const Setting& setting, const Packet& packet, std::vector<Trait>& traits) {
  const Stalls& stalls = packet.stalls;
  const DetailField waits{level_of(stalls.fetch, stalls.longest) * 3 + level_of(stalls.data, stalls.longest), 4};
  const DetailField choices{pack(flag(setting.nmi), flag(setting.nested), flag(setting.far)), 3};
  const bool data_waits = mean_wait(stalls.data, stalls.longest) >= kLongWait;
  for (const Item& item : packet.items) {
    const DetailField interrupted = flag(item.has(Knob::interrupt));
    traits.push_back(trait(Family::stalls, index_of(item.kind), {pack(interrupted, waits)}));
    traits.push_back(trait(Family::setting, index_of(item.kind), {pack(interrupted, choices)}));
    if (&item != packet.items.data()) traits.push_back(sequence_trait((&item)[-1], item, data_waits));
  }
}

}  // namespace rvscout
