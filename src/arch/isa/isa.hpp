// An instruction set as its ISA string names it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/bits.hpp"

namespace rvscout {

enum class Ext : u8 {
  m,
  a,
  c,
  zicntr,
  zicond,
  zicsr,
  zifencei,
  zihpm,
  zmmul,
  zaamo,
  zalrsc,
  zcb,
  zba,
  zbb,
  zbc,
  zbs,
  sdext
};
using ExtSet = EnumSet<Ext>;

struct Isa {
  unsigned xlen = 32;
  bool embedded = false;  // RV32E or RV64E: 16 registers
  ExtSet extensions;
  std::vector<std::string> untested;  // named in the string, but not modelled

  // Reads strings such as "rv32imc_zicsr" or "RV64I2p1_M2p0". Throws InputError.
  static Isa parse(std::string_view text);

  // The canonical string, without the untested extensions.
  [[nodiscard]] std::string name() const;
  [[nodiscard]] bool has(Ext extension) const { return extensions.has(extension); }
  [[nodiscard]] unsigned registers() const { return embedded ? 16 : 32; }
  [[nodiscard]] u64 mask() const { return low_mask(xlen); }
  // The alignment of instructions, in bytes.
  [[nodiscard]] unsigned alignment() const { return has(Ext::c) ? 2 : 4; }
};

}  // namespace rvscout
