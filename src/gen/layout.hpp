// Where a program keeps its fixed parts, and which registers it sets aside.
#pragma once

#include <vector>

#include "gen/draft.hpp"
#include "gen/space.hpp"

namespace rvscout {

struct Layout {
  // Offsets in the private block, which starts with `tohost` and `fromhost`.
  static constexpr i64 kAcknowledge = 16;
  static constexpr i64 kSavedPc = 24;
  static constexpr i64 kSavedStatus = 32;
  static constexpr i64 kSteps = 40;
  static constexpr i64 kTrigger = 48;
  static constexpr i64 kSavedTemporary = 48;                            // for an NMI, which never meets a halt
  static constexpr i64 kDump = kAcknowledge + Schedule::kHandlerBytes;  // the registers, at the end of the program
  static constexpr u64 kHandlerSize = 352;
  static constexpr u64 kDebugHandlerSize = 96;

  std::vector<Region> memory;  // the regions that code and data may use
  Region start;
  Region handler;  // empty without machine mode
  bool vectored = false;
  Region block;

  // PMP entries that refuse, and bus errors, are kept inside the guarded area. So they can be
  // random while the rest of the program runs in any mode.
  Region guarded;  // empty if the target has neither
  std::vector<Region> bus_errors;
  Region background;  // one PMP entry allows everything here, which covers `memory`
  unsigned background_entry = 0;

  u32 usable = 0;    // registers for the body
  u8 temporary = 0;  // the handler's
  u8 pointer = 0;    // to the private block, for the interrupt handler
  u8 signature = 0;  // of a self-checking program
  u8 link = 0;       // usable; a fetch that faults resumes at its value

  // A random address in `memory` that allows `access`.
  [[nodiscard]] u64 anywhere(u8 access, Rng& rng) const;
};

// The fewest registers that the constraints must leave, besides x0.
constexpr int kFewestRegisters = 10;

// Also sets up `space` with what remains. `size` is about how many instructions are to come.
Layout plan_layout(const Profile& profile, const Constraints& constraints, const Setting& setting, u64 size,
                   Space& space, Rng& rng);

}  // namespace rvscout
