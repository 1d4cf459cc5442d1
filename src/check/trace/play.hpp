// Gives a trace, in any format, to the judge:
//
//   const auto reader = open_trace(path);
//   judge.start(program, visibility_of(*reader), {});
//   const Played played = play_trace(*reader, judge);
//
// Only our own format shows the interrupt lines, so in any other, an interrupt is a wrong PC.
#pragma once

#include "check/judge/judge.hpp"
#include "check/trace/reader.hpp"

namespace rvscout {

// With `sees_bus`, the writer is known to record bus writes, so a trace with none shows that there were none.
Visibility visibility_of(const TraceReader& reader, bool sees_bus = false);

struct Played {
  Verdict verdict;   // a failure's detail says how far the trace was read
  u64 boot_rom = 0;  // records of Spike's boot ROM, which are skipped
};

// Reads until the judge has a verdict. Throws InputError if the trace is wrong or has no
// instructions, and CutOff if it is cut off before the verdict.
Played play_trace(TraceReader& reader, Judge& judge);

}  // namespace rvscout
