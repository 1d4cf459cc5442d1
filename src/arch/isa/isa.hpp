// An instruction set as its ISA string names it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/bits.hpp"

namespace rvscout {

enum class Ext : u8 {
#define RVSCOUT_EXTENSION(name) name,
#include "arch/extensions/list.def"
#undef RVSCOUT_EXTENSION
};
using ExtSet = EnumSet<Ext>;

namespace table {
class Builder;
}

// All that rvscout knows of an extension. Its own file in arch/extensions/ gives the first four fields.
struct Extension {
  ExtSet implies;
  void (*add_rows)(table::Builder&) = nullptr;  // its instructions, with what they do
  // For `init`: each leaves something in a0 that no other extension would, given values in a1 and a2
  // and memory at s1. Compressed instructions come in pairs.
  std::vector<std::string_view> samples;
  bool assembler_knows = true;  // that of binutils 2.40. If it does not, listings give its instructions as bytes.
  Ext id{};
  std::string_view name;
};

// In the order in which an ISA string names them.
const std::vector<Extension>& all_extensions();

struct Isa {
  unsigned xlen = 32;
  bool embedded = false;  // RV32E or RV64E: 16 registers
  ExtSet extensions;
  std::vector<std::string> untested;  // named in the string, but not modelled

  // Reads strings such as "rv32imc_zicsr" or "RV64I2p1_M2p0". Throws InputError.
  static Isa parse(std::string_view text);

  // Every extension but debug mode, for programs and traces of cores that we know nothing of.
  static Isa widest(unsigned xlen);

  // The canonical string, without the untested extensions.
  [[nodiscard]] std::string name() const;
  [[nodiscard]] bool has(Ext extension) const { return extensions.has(extension); }
  [[nodiscard]] unsigned registers() const { return embedded ? 16 : 32; }
  [[nodiscard]] u64 mask() const { return low_mask(xlen); }
  // The alignment of instructions, in bytes.
  [[nodiscard]] unsigned alignment() const { return has(Ext::c) ? 2 : 4; }
};

}  // namespace rvscout
