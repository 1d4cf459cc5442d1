#include "gen/subjects.hpp"

#include <algorithm>

namespace rvscout {
namespace {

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

}  // namespace

u64 defined_pmp_configs(const Profile& profile, u64 value) {
  using namespace pmpcfg;
  u64 defined = 0;
  for (unsigned shift = 0; shift < 64; shift += 8) {
    u64 config = value >> shift & 0xff;
    if ((config & (kRead | kWrite)) == kWrite && !profile.pmp_clears_write_only) config |= kRead;
    if ((config & kMatching) == kNa4 && profile.pmp_grain > 4) config |= kNapot;
    defined |= config << shift;
  }
  return defined;
}

Subjects::Subjects(const Profile& profile, const Constraints& constraints)
    : profile_(profile), registers_((low_mask(profile.isa.registers()) & ~constraints.reserved_registers) | 1) {
  for (const Op& op : profile.set().ops()) {
    if (op.cls == Class::csr && std::ranges::count(constraints.banned_ops, op.name) == 0) csr_ops_.push_back(&op);
  }
  for (const CsrSpec& spec : profile.csrs()) {
    if (spec.use == CsrUse::none || (csr::needs_debug_mode(spec.number) && !profile.traps_illegal())) continue;
    all_csrs_.push_back(spec.number);
    if (spec.writable != 0 || spec.from_core || spec.unknown != 0) live_csrs_.push_back(spec.number);
  }
}

u32 Subjects::draw_csr(Rng& rng) const {
  if (all_csrs_.empty()) return kNone;
  return rng.pick(live_csrs_.empty() || rng.one_in(4) ? all_csrs_ : live_csrs_);
}

u32 Subjects::draw_pmp_entry(Rng& rng) const {
  using namespace pmpcfg;
  const auto entry = static_cast<u32>(rng.below(profile_.pmp_entries));
  const u8 matching = rng.one_of({kTor, kNa4, kNapot});
  const u8 lock = rng.one_in(4) ? kLock : 0;
  return PmpSubject{entry, static_cast<u8>(defined_pmp_configs(profile_, matching | lock | rng.below(8)))}.packed();
}

// Draws an access to a CSR that is absent, and whose number is one bit away from that of a CSR that exists.
u32 Subjects::draw_absent_csr_access(Rng& rng) const {
  const u16 neighbour = rng.pick(profile_.csrs()).number;
  const u16 number = neighbour ^ 1U << rng.below(12);
  const bool custom = (number & 0xc0) == 0xc0 || number >> 8 == 8;
  // Debug and security CSRs, medeleg and mideleg, and further PMP entries may be there unannounced.
  const bool optional =
      number >> 8 == 7 || number >> 1 == 0x302 >> 1 || csr::is_pmpcfg(number) || csr::is_pmpaddr(number);
  if (custom || optional || csr_ops_.empty() || profile_.find_csr(number) != nullptr) return kNone;
  const u32 bits =
      Instruction{rng.pick(csr_ops_), static_cast<u8>(rng.pick_bit(registers_)),
                  static_cast<u8>(rng.pick_bit(registers_)), 0, static_cast<i64>(rng.below(32) << 12 | number)}
          .encode();
  return profile_.is_avoided(bits) ? kNone : bits;
}

u32 Subjects::draw_illegal(bool compressed, Rng& rng) const {
  const InstructionSet& set = profile_.set();
  for (int tries = 0; tries < 32; ++tries) {
    if (const u32 access = rng.one_in(24) ? draw_absent_csr_access(rng) : kNone; access != kNone) return access;
    const Op& op = rng.pick(set.ops());
    if (op.compressed() && !compressed) continue;
    const u32 bits = near_miss(op, rng);
    if (set.decode(bits).op != nullptr || may_be_defined(profile_, bits)) continue;
    // All zeros is reserved in form, but the specification makes it illegal.
    if (set.match(bits) == nullptr || profile_.reserved_traps || bits == 0) return bits;
  }
  return kNone;
}

}  // namespace rvscout
