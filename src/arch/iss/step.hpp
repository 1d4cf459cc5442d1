// Everything that one instruction did on the reference model.
#pragma once

#include <optional>

#include "arch/isa/op.hpp"
#include "arch/iss/effects.hpp"

namespace rvscout {

// Values are zero-extended from XLEN.
struct Step {
  u64 pc = 0;
  u64 next_pc = 0;
  Instruction instruction;  // has no op if the fetch faulted or the bits are illegal
  u64 rs1_value = 0;
  u64 rs2_value = 0;
  u64 target = 0;  // of a taken branch or jump, even if it is misaligned
  u32 bits = 0;
  bool taken = false;
  bool fetched = false;
  std::optional<Cause> trap;
  Mode mode = Mode::machine;
  u8 fetch_pmp_config = 0;  // of the entry that matched
  RegisterWrites writes;
  MemoryAccesses accesses;  // with the one that faulted, if one did

  // Makes this the step of an instruction that has done nothing yet.
  void begin(u64 address, Mode in_mode) {
    pc = address;
    mode = in_mode;
    instruction = {};
    rs1_value = rs2_value = target = bits = 0;
    taken = fetched = false;
    trap.reset();
    writes.clear();
    accesses.clear();
  }

  // The first register that it wrote, or x0 if it wrote none.
  [[nodiscard]] const RegisterWrite& rd() const { return writes.front(); }
  // What its first access read, or zero if that read nothing.
  [[nodiscard]] u64 loaded() const { return accesses.front().reads() ? accesses.front().data : 0; }

  // These three are for a CSR instruction.
  [[nodiscard]] u16 csr() const { return instruction.imm & 0xfff; }
  [[nodiscard]] u64 csr_immediate() const { return instruction.imm >> 12; }
  [[nodiscard]] bool writes_csr() const {
    return instruction.op->action == Action::csr_write || instruction.rs1 != 0 || csr_immediate() != 0;
  }
};

}  // namespace rvscout
