// The modes that take traps, and the registers with which each does so.
#pragma once

#include <algorithm>
#include <array>

#include "arch/isa/csr.hpp"

namespace rvscout {

// The privileged specification writes x for the mode's letter.
struct TrapMode {
  Mode mode;
  u16 xtvec;
  u16 xepc;
  u16 xcause;
  u16 xtval;
  // These three are fields of mstatus.
  u64 xie;
  u64 xpie;
  u64 xpp;
};

constexpr auto kTrapModes = std::to_array<TrapMode>({
    {Mode::machine, csr::mtvec, csr::mepc, csr::mcause, csr::mtval, mstatus::kMie, mstatus::kMpie, mstatus::kMpp},
});

// The mode must be one that takes traps.
constexpr const TrapMode& trap_mode(Mode mode) { return *std::ranges::find(kTrapModes, mode, &TrapMode::mode); }

// An exception or an interrupt.
struct Trap {
  unsigned code = 0;
  bool is_interrupt = false;
  u64 value = 0;  // for xtval
};

}  // namespace rvscout
