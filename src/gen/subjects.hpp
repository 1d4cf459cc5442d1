// What an item is about, where its op does not say: a CSR, an illegal encoding, a PMP entry or an
// interrupt line. These are drafted, not left to the binding, so that a strategy can see them.
#pragma once

#include <vector>

#include "arch/profile/profile.hpp"
#include "gen/constraints.hpp"

namespace rvscout {

// The subject of a `pmp` item: which entry it programs, and with which configuration byte.
struct PmpSubject {
  u32 entry = 0;
  u8 config = 0;

  [[nodiscard]] u32 packed() const { return entry << 8 | config; }
  static PmpSubject unpack(u32 subject) { return {subject >> 8, static_cast<u8>(subject)}; }
};

class Subjects {
 public:
  // The subject of an item for which the target offers none. Such an item is dropped.
  static constexpr u32 kNone = ~0U;

  // The profile must outlive this.
  Subjects(const Profile& profile, const Constraints& constraints);

  // Draws a value for Item::subject. `compressed` lets an illegal instruction have 16 bits.
  [[nodiscard]] u32 draw(Kind kind, bool compressed, Rng& rng) const {
    if (kind == kind_of(Class::csr)) return draw_csr(rng);
    if (kind == Kind::illegal) return draw_illegal(compressed, rng);
    return kind == Kind::pmp ? draw_pmp_entry(rng) : 0;
  }
  [[nodiscard]] u8 line(u32 random) const {
    return profile_.interrupts.empty() ? 0 : profile_.interrupts[random * profile_.interrupts.size() >> 32];
  }

 private:
  u32 draw_csr(Rng& rng) const;
  u32 draw_illegal(bool compressed, Rng& rng) const;
  u32 draw_absent_csr_access(Rng& rng) const;
  u32 draw_pmp_entry(Rng& rng) const;

  const Profile& profile_;
  u32 registers_;  // The registers that an instruction may name.
  std::vector<const Op*> csr_ops_;
  std::vector<u16> all_csrs_;   // The CSRs that may be generated.
  std::vector<u16> live_csrs_;  // The CSRs that are not hard-wired counters or entries.
};

// The op's fixed bits, with the rest random.
inline u32 random_operands(const Op& op, Rng& rng) {
  return op.match | (rng.next() & ~op.mask & low_mask(8 * op.size));
}

// Removes the settings whose effect the specification leaves open.
u64 defined_pmp_configs(const Profile& profile, u64 value);

}  // namespace rvscout
