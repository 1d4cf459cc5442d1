// Numbers, names and fields of the standard CSRs, and the causes of traps.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/bits.hpp"

namespace rvscout {

enum class Mode : u8 { user = 0, machine = 3 };

namespace csr {

enum Number : u16 {
  mstatus = 0x300,
  misa = 0x301,
  mie = 0x304,
  mtvec = 0x305,
  mcounteren = 0x306,
  menvcfg = 0x30a,
  mstatush = 0x310,
  menvcfgh = 0x31a,
  mcountinhibit = 0x320,  // mhpmevent<n> is n above it
  mscratch = 0x340,
  mepc = 0x341,
  mcause = 0x342,
  mtval = 0x343,
  mip = 0x344,
  pmpcfg0 = 0x3a0,
  pmpaddr0 = 0x3b0,
  tselect = 0x7a0,
  tdata1 = 0x7a1,
  tdata2 = 0x7a2,
  dcsr = 0x7b0,
  dpc = 0x7b1,
  dscratch0 = 0x7b2,
  dscratch1 = 0x7b3,
  mcycle = 0xb00,  // mhpmcounter<n> is n above it
  minstret = 0xb02,
  cycle = 0xc00,  // hpmcounter<n> is n above it
  time = 0xc01,
  instret = 0xc02,
  mvendorid = 0xf11,
  marchid = 0xf12,
  mimpid = 0xf13,
  mhartid = 0xf14,
  mconfigptr = 0xf15,
};

// On RV32, a counter's upper half is this far above its lower half.
constexpr u16 kHighHalf = 0x80;
constexpr u16 kCount = 4096;

constexpr bool is_read_only(u16 number) { return number >> 10 == 3; }
constexpr bool needs_machine_mode(u16 number) { return (number >> 8 & 3) != 0; }
constexpr bool needs_debug_mode(u16 number) { return number >> 4 == 0x7b; }
constexpr bool is_trigger(u16 number) { return number >> 4 == 0x7a; }
constexpr bool is_user_counter(u16 number) { return (number & 0xf60) == cycle; }
constexpr bool is_counter(u16 number) { return (number & 0xf60) == mcycle || is_user_counter(number); }
constexpr bool is_pmpcfg(u16 number) { return number >= pmpcfg0 && number < pmpaddr0; }
constexpr bool is_pmpaddr(u16 number) { return number >= pmpaddr0 && number < pmpaddr0 + 64; }

// The standard name, or the number in hexadecimal.
std::string name(u16 number);
// Reads what `name` writes.
std::optional<u16> parse(std::string_view text);

}  // namespace csr

namespace mstatus {
constexpr u64 kMie = bit(3);
constexpr u64 kMpie = bit(7);
constexpr unsigned kMppShift = 11;
constexpr u64 kMpp = u64{3} << kMppShift;
constexpr u64 kMprv = bit(17);
constexpr u64 kTw = bit(21);
}  // namespace mstatus

namespace dcsr {
constexpr u64 kPrv = 3;
constexpr u64 kStep = bit(2);
constexpr unsigned kCauseShift = 6;
constexpr u64 kCause = u64{7} << kCauseShift;
}  // namespace dcsr

// In `tdata1`: the trigger fires on the address of an instruction.
constexpr u64 kTriggerOnExecute = bit(2);

// As `dcsr` numbers them.
enum class HaltCause : u8 { trigger = 2, request = 3, step = 4 };

// A configuration byte holds the Access bits, then these.
namespace pmpcfg {
constexpr u8 kOff = 0x00;
constexpr u8 kTor = 0x08;
constexpr u8 kNa4 = 0x10;
constexpr u8 kNapot = 0x18;
constexpr u8 kMatching = 0x18;
constexpr u8 kLock = 0x80;
}  // namespace pmpcfg

enum class Cause : u8 {
  fetch_misaligned = 0,
  fetch_fault = 1,
  illegal_instruction = 2,
  breakpoint = 3,
  load_misaligned = 4,
  load_fault = 5,
  store_misaligned = 6,
  store_fault = 7,
  user_ecall = 8,
  machine_ecall = 11,
};

// One more than the highest code that the specification leaves room for below the custom ones.
constexpr std::size_t kCauseCount = 24;

constexpr Cause ecall_cause(Mode from) { return static_cast<Cause>(index_of(Cause::user_ecall) + index_of(from)); }

// As the enumerator is spelt.
std::string_view cause_name(Cause cause);

// Interrupt lines are numbered as in `mip`.
constexpr unsigned kSoftwareInterrupt = 3;
constexpr unsigned kTimerInterrupt = 7;
constexpr unsigned kExternalInterrupt = 11;
// These two are not in `mip`. The specification leaves its bit 0 unused, and we model none above 31.
constexpr unsigned kHaltLine = 0;
constexpr unsigned kNmiLine = 32;
constexpr unsigned kLineCount = 33;

// Bit n stands for line n.
using LineSet = u64;
constexpr LineSet kUnmaskableLines = bit(kHaltLine) | bit(kNmiLine);

// Version 1 of schedules and of traces, and the C interface, give the NMI this number.
constexpr unsigned kNmiLineOfVersion1 = 1;
constexpr LineSet lines_from_version1(u32 lines) {
  return (lines & ~bit(kNmiLineOfVersion1)) | (has_bit(lines, kNmiLineOfVersion1) ? bit(kNmiLine) : 0);
}
constexpr u32 lines_to_version1(LineSet lines) {
  return lines | (has_bit(lines, kNmiLine) ? bit(kNmiLineOfVersion1) : 0);
}

// "halt", "nmi", "software", "timer", "external", or "local16" and up.
std::string interrupt_name(unsigned line);

}  // namespace rvscout
