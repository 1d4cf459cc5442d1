// The ops of one ISA, and their decoder.
#pragma once

#include <vector>

#include "arch/isa/op.hpp"

namespace rvscout {

class InstructionSet {
 public:
  // `custom` holds the user's own ops.
  explicit InstructionSet(const Isa& isa, const std::vector<Op>& custom = {});
  // Instructions point into the set, so it stays where it is.
  InstructionSet(const InstructionSet&) = delete;
  InstructionSet& operator=(const InstructionSet&) = delete;
  ~InstructionSet() = default;

  [[nodiscard]] const Isa& isa() const { return isa_; }
  // Indexed by Op::id.
  [[nodiscard]] const std::vector<Op>& ops() const { return ops_; }
  // Null if this ISA has no such op.
  [[nodiscard]] const Op* find(std::string_view name) const;

  // The op whose fixed bits match, even if the operands make it reserved; null if none does.
  [[nodiscard]] const Op* match(u32 bits) const {
    for (const Op* const* op = &candidates_[first_[key(bits)]]; *op != nullptr; ++op) {
      if ((*op)->matches(bits)) return *op;
    }
    return nullptr;
  }

  // A compressed instruction's upper half is ignored.
  [[nodiscard, gnu::always_inline]] Instruction decode(u32 bits) const {
    const Op* op = match(bits);
    if (op == nullptr) return {};
    const Instruction found{op, op->rd.extract(bits), op->rs1.extract(bits), op->rs2.extract(bits),
                            op->imm.extract(bits)};
    const unsigned zero = (found.rd == 0 ? kRd : 0) | (found.rs1 == 0 ? kRs1 : 0) | (found.imm == 0 ? kImm : 0);
    if (((zero & op->reserved_if_zero) | (bits & op->reserved_bits)) != 0) return {};
    return found;
  }

 private:
  static constexpr u32 kFullKeyBits = 0xfe00707c;
  static constexpr u32 kCompressedKeyBits = 0xfc63;
  static constexpr u32 kFullKeys = 1U << 15;
  static constexpr u32 kKeys = kFullKeys + (1U << 10);

  // Packs the bits that tell most ops apart.
  static constexpr u32 key(u32 bits) {
    const u32 full = (bits >> 25 << 8) | (bits >> 7 & 0xe0) | (bits >> 2 & 0x1f);
    const u32 compressed = kFullKeys | (bits >> 6 & 0x3f0) | (bits >> 3 & 0xc) | (bits & 3);
    // Without a branch, as random code would defeat its prediction.
    const u32 is_full = -(bits & bits >> 1 & 1);
    return (full & is_full) | (compressed & ~is_full);
  }

  void build_decoder();

  Isa isa_;
  std::vector<Op> ops_;
  std::vector<u16> first_;             // by key: where its candidates start
  std::vector<const Op*> candidates_;  // null-terminated runs, most specific op first
};

}  // namespace rvscout
