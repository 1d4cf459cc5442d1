// All that a source can tell the judge. The built-in simulator, an outside one, a trace file and the C
// interface each turn what they see into these, in the order in which it happened. A Retirement is one too.
#pragma once

#include <string>

#include "check/checker/failure.hpp"
#include "check/checker/retirement.hpp"

namespace rvscout {

// What a source is able to show. The judge makes up for the rest.
struct Visibility {
  // Those of a core that shows PCs and register writes, each in its own time.
  static constexpr FieldSet kSignalFields{Field::pc_rdata, Field::rd_addr, Field::rd_wdata};

  FieldSet fields;            // the most that a retirement has. None if the core has no trace.
  bool bus_writes = true;     // without them, the model's own stores stand in
  bool cycles = true;         // without them, any cycle count that does not go back is accepted
  bool omits_traps = false;   // an instruction that traps may have no retirement
  bool omits_silent = false;  // one that writes no register may have none

  [[nodiscard]] bool is_traced() const { return fields.has(Field::pc_rdata); }
};

namespace event {

// The core leaves reset in this cycle, and the program starts, perhaps not for the first time.
struct Reset {
  u64 cycle = 0;
};

// Code that ran before the program, such as a boot ROM's, left this value in a register.
struct Preset {
  u8 reg = 0;
  u64 value = 0;
};

// These three come from a core that has signals in place of whole retirements. Within a cycle, they
// come in this order.
struct RegisterWritten {
  u64 reg = 0;
  u64 value = 0;
};
struct Executed {
  Moment when;
  u64 pc = 0;
};
struct Interrupted {};  // the next PC is that of an interrupt's handler

// Up to eight bytes of a write that the bus accepted: bit n of `mask` says that byte n of `data` goes
// to `address + n`. A wider write comes as several.
struct BusWrite {
  u64 cycle = 0;
  u64 address = 0;
  u64 data = 0;
  u8 mask = 0;
};

struct LinesChanged {
  u64 cycle = 0;
  LineSet lines = 0;
};

// A signal that must have a value holds X or Z.
struct Unknown {
  u64 cycle = 0;
  std::string_view what;
};

// Something that is wrong whatever the program is: a broken rule of a bus, an assertion, a crash.
// It counts even after the program has passed.
struct Fault {
  u64 cycle = 0;
  Failure::Kind kind = Failure::Kind::assertion;
  std::string title;
  std::string detail;
};

// This many cycles have passed.
struct Clock {
  u64 cycles = 0;
  // These show the progress of a core that has no trace.
  u64 fetch_waits = 0;
  u64 busy_at = 0;          // the last cycle in which a bus was in use
  std::size_t packets = 0;  // whose first instruction has been fetched
};

// The testbench has given up, as the core made no progress.
struct Idle {
  u64 cycle = 0;
};

// The source has no more to tell. If that leaves the program unfinished, `title` is the failure's.
struct End {
  std::string_view title;
};

}  // namespace event
}  // namespace rvscout
