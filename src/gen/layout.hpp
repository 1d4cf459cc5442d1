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
  static constexpr i64 kSavedTemporary = 48;                            // The NMI's handler shares kTrigger's place.
  static constexpr i64 kDump = kAcknowledge + Schedule::kHandlerBytes;  // The end code stores the registers here.
  static constexpr u64 kHandlerSize = 352;
  static constexpr u64 kDebugHandlerSize = 96;

  std::vector<Region> memory;  // the regions that code and data may use
  Region start;
  Region handler;  // This is empty without machine mode.
  bool vectored = false;
  Region block;

  // PMP entries that refuse, and bus errors, are kept inside the guarded area. So they can be
  // random while the rest of the program runs in any mode.
  Region guarded;  // This is empty if the target has neither PMP entries nor bus errors.
  std::vector<Region> bus_errors;
  Region background;  // one PMP entry allows everything here, which covers `memory`
  unsigned background_entry = 0;

  u32 usable = 0;    // The registers that the body may use.
  u8 temporary = 0;  // The register that handlers may overwrite.
  u8 pointer = 0;    // The register that points to the private block, for the interrupt handler.
  u8 signature = 0;  // The register that holds a self-checking program's signature.
  u8 link = 0;       // A fetch that faults resumes at the value of this register, which the body may also use.

  // A random address in `memory` that allows `access`.
  [[nodiscard]] u64 anywhere(u8 access, Rng& rng) const;
};

// The fewest registers that the constraints must leave, besides x0.
constexpr int kFewestRegisters = 10;

// Plans the layout, and gives `space` the memory that remains. `size` is about how many instructions are to come.
Layout plan_layout(const Profile& profile, const Constraints& constraints, const Setting& setting, u64 size,
                   Space& space, Rng& rng);

}  // namespace rvscout
