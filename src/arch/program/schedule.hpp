// How the environment behaves while a program runs. It is plain data, keyed on bus events only,
// so that any testbench can replay it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/region.hpp"
#include "base/rng.hpp"

namespace rvscout {

// Each phase of a transfer waits, at the port's odds, for 1 to `longest` cycles.
struct Stalls {
  Odds fetch = 0;
  Odds data = 0;
  u8 longest = 1;
  bool operator==(const Stalls&) const = default;
};

// Cues are in program order. Each fires when the core first fetches its address.
struct Cue {
  enum class Kind : u8 { packet, interrupt };
  Kind kind = Kind::packet;
  u64 address = 0;
  Stalls stalls{};  // packet: in force from here on
  u8 line = 0;      // interrupt: raised `delay` cycles later
  u8 delay = 0;
  u8 pulse = 0;  // its length in cycles; 0 holds the line until it is acknowledged
  bool operator==(const Cue&) const = default;
};

struct Schedule {
  u64 seed = 0;   // of the stalls and the core's power-on state
  u64 steps = 0;  // instructions that the program takes with no interrupts; 0 if unknown
  std::vector<Cue> cues;
  std::vector<Region> errors;  // the bus fails these kinds of access here
  u64 acknowledge = 0;         // a store here lowers the line in its low five bits; 0 for none
  // So that `wfi` always ends: once the buses have been idle for `wake_after` cycles, `wake_line`
  // rises until the next request. After `wakes` of those, it takes kSlowWake cycles.
  u8 wake_line = 0;
  u8 wake_after = 0;
  u32 wakes = 0;
  u32 reset_at = 0;  // reset strikes during this bus request, and the program starts over; 0 for never

  static constexpr unsigned kSlowWake = 400;
  // From `acknowledge` on, these bytes are the handlers', and what is stored there depends on timing.
  static constexpr u64 kHandlerBytes = 40;
  bool operator==(const Schedule&) const = default;
};

// One line a record, as docs/programs.md describes.
std::string to_text(const Schedule& schedule);
// Throws InputError, naming `source` and the line.
Schedule parse_schedule(std::string_view text, std::string_view source);

}  // namespace rvscout
