// Which bits of a retirement mean something. Cores leave the others at X.
#pragma once

#include "check/checker/rvfi.hpp"

namespace rvscout {

// What an instruction does.
struct Use {
  bool fetched = false;
  bool ran = false;  // it did not trap
  bool reads_rs1 = false;
  bool reads_rs2 = false;
  bool writes_rd = false;
  bool loads = false;
  u64 read = 0;  // a bit for each byte, from `mem_addr`
  u64 written = 0;
};

inline u64 used_bits(Field field, const Use& use) {
  const auto all_if = [](bool used) { return used ? ~u64{0} : 0; };
  const bool loads = use.ran && use.loads;
  switch (field) {
    case Field::insn: return all_if(use.fetched);
    case Field::rs1_addr:
    case Field::rs1_rdata: return all_if(use.ran && use.reads_rs1);
    case Field::rs2_addr:
    case Field::rs2_rdata: return all_if(use.ran && use.reads_rs2);
    case Field::rd_wdata: return all_if(use.writes_rd);
    case Field::pc_wdata:
    case Field::mem_wmask: return all_if(use.ran);
    case Field::mem_addr: return all_if(loads || (use.ran && use.written != 0));
    // An unknown mask reads as no bytes.
    case Field::mem_rmask: return all_if(loads) & (use.read != 0 ? use.read : ~u64{0});
    case Field::mem_rdata: return all_if(loads) & byte_mask(use.read);
    case Field::mem_wdata: return all_if(use.ran) & byte_mask(use.written);
    default: return all_if(true);
  }
}

}  // namespace rvscout
