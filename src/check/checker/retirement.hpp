// What a core says that one instruction did.
#pragma once

#include <bit>
#include "arch/iss/effects.hpp"
#include "check/checker/rvfi.hpp"

namespace rvscout {

// The numbers are as wide as a core may give them, so that a wrong one is never cut to a right one.
struct Retirement : Moment {
  struct Operand {
    u64 index = 0;
    u64 value = 0;
  };

  FieldSet has;  // what the core tells. The rest is zero.
  u64 order = 0;
  u64 pc = 0;
  u64 next_pc = 0;
  u64 bits = 0;
  u64 trap = 0;
  u64 enters_handler = 0;
  u64 mode = 0;
  Operand rs1;
  Operand rs2;
  RegisterWrites writes;
  // A core may give the address of the word, and not of the first byte. It may read more bytes than it needs.
  MemoryAccesses accesses;
  bool is_expanded = false;              // a compressed instruction shows as its 32-bit equivalent
  const UnknownBits* unknown = nullptr;  // if any are

  // Replaces everything with what these signals say.
  void set(const Rvfi& rvfi, FieldSet fields);
};

inline void Retirement::set(const Rvfi& rvfi, FieldSet fields) {
  // A mask of more than eight bits is wrong, and shows as one more access.
  const auto add_access = [&](Access kind, Field mask, Field data) {
    u64 address = rvfi[Field::mem_addr];
    for (u64 rest = rvfi[mask]; rest != 0; rest >>= 8, address += 8) {
      const auto bytes = static_cast<u8>(rest);
      accesses.add({address, address, rvfi[data], static_cast<u8>(std::bit_width(bytes)), bytes, kind});
    }
  };
  static_cast<Moment&>(*this) = rvfi;
  has = fields;
  order = rvfi[Field::order];
  pc = rvfi[Field::pc_rdata];
  next_pc = rvfi[Field::pc_wdata];
  bits = rvfi[Field::insn];
  trap = rvfi[Field::trap];
  enters_handler = rvfi[Field::intr];
  mode = rvfi[Field::mode];
  rs1 = {rvfi[Field::rs1_addr], rvfi[Field::rs1_rdata]};
  rs2 = {rvfi[Field::rs2_addr], rvfi[Field::rs2_rdata]};
  writes.clear();
  if (const u64 rd = rvfi[Field::rd_addr]; rd != 0) {
    writes.add({RegisterFile::integer, static_cast<u8>(std::min<u64>(rd, 0xff)), rvfi[Field::rd_wdata]});
  }
  accesses.clear();
  add_access(kRead, Field::mem_rmask, Field::mem_rdata);
  add_access(kWrite, Field::mem_wmask, Field::mem_wdata);
  is_expanded = false;
  unknown = nullptr;
}

}  // namespace rvscout
