// Holds a trace in any format against the reference model:
//
//   const auto reader = open_trace(path);
//   Checker checker(profile, checked_fields(reader->traits()));
//   const TraceVerdict verdict = check_trace(checker, program, *reader);
//
// It makes up for what the format leaves out: the model runs such instructions by itself, and its own
// stores stand in for the bus's writes. Only our own format shows the interrupt lines, so in any other,
// an interrupt is a wrong PC.
#pragma once

#include "check/checker/checker.hpp"
#include "check/trace/reader.hpp"

namespace rvscout {

// What to make the Checker with. check_trace itself compares the fields that only some records have.
FieldSet checked_fields(const TraceTraits& traits);

struct TraceVerdict {
  std::optional<Failure> failure;  // the checker's, with the trace's line. None only if the program reached its end.
  u64 compared = 0;                // instructions that have a record
  u64 unrecorded = 0;              // those that the format leaves out
  u64 boot_rom = 0;                // records of Spike's boot ROM, which are skipped
  u64 cycles = 0;                  // the last record's, or the count of instructions if the format has none
};

using AfterInstruction = std::function<void(const Retirement&, bool recorded)>;

// Begins the program on the checker, and reads until there is a verdict. `after` is called for each
// instruction that passes, recorded or not. If there is a `restart`, it begins the program again at
// each reset. Throws InputError if the trace is wrong, has no
// instructions, or is cut off (CutOff) before the verdict.
// With `sees_bus`, the writer is known to record bus writes, so a trace with none shows that there were none.
TraceVerdict check_trace(Checker& checker, const Program& program, TraceReader& reader,
                         const AfterInstruction& after = {}, const std::function<void(u64 cycle)>& restart = {},
                         bool sees_bus = false);

// For those who read our own format themselves: tells the checker of a bus write, the interrupt lines,
// a broken rule or a hang. `active_at` is the cycle of the last progress.
void pass_on_event(Checker& checker, const RvfiEvent& event, u64 active_at);
void fail_unknown(Checker& checker, std::string_view what, u64 cycle);

}  // namespace rvscout
