// What an instruction does to registers and memory. The model's steps and a core's retirements both
// hold lists of these.
#pragma once

#include "arch/isa/csr.hpp"
#include "base/bounded_list.hpp"
#include "base/region.hpp"

namespace rvscout {

enum class RegisterFile : u8 { integer, floating };

// A write to x0 is none.
struct RegisterWrite {
  RegisterFile file = RegisterFile::integer;
  u8 index = 0;
  u64 value = 0;
  u64 unknown = 0;  // the model's: bits of the value that only the core can tell

  // Across all files, of 32 registers each. It is 0 only for x0.
  [[nodiscard]] u64 number() const { return 32 * index_of(file) + index; }
};

// A load or a store of up to eight bytes. An atomic operation makes one of each.
struct MemoryAccess {
  u64 address = 0;  // virtual
  u64 physical = 0;
  u64 data = 0;
  u8 size = 0;
  // Bit n says that the byte at address + n was read or written. An access that faults has none, or, if
  // it is a store in two parts, those of the part that went ahead.
  u8 done = 0;
  Access kind = kRead;

  // The model's: whether the access came as far as the PMP, with which privilege, and the
  // configuration of the entry that matched.
  bool reached_pmp = false;
  Mode mode = Mode::machine;
  u8 pmp_config = 0;

  [[nodiscard]] bool reads() const { return kind == kRead && done != 0; }
  [[nodiscard]] bool writes() const { return kind == kWrite && done != 0; }
};

// Zcmp's `cm.popretz` has the most of any standard scalar instruction: 15 writes and 13 loads.
constexpr std::size_t kMostEffects = 16;
using RegisterWrites = BoundedList<RegisterWrite, kMostEffects>;
using MemoryAccesses = BoundedList<MemoryAccess, kMostEffects>;

}  // namespace rvscout
