// The first difference between two traces, which may be in different formats.
#pragma once

#include "check/trace/reader.hpp"

namespace rvscout {

struct Comparison {
  enum class Verdict : u8 {
    equal,
    different,   // or one shows a run that went wrong
    incomplete,  // equal as far as they go, but one is cut off or shows nothing to compare
  };
  Verdict verdict = Verdict::equal;
  u64 agreed = 0;      // instructions
  std::string report;  // for a person: what was read, what was skipped, and the verdict
};

// It skips start-up code at the head of one trace, and what the other's format leaves out. One trace
// may go on after the other only as docs/traces.md lists, unless `prefix` allows that and a cut-off end.
// Throws InputError if a trace is wrong before the first difference, or has no instructions.
Comparison compare_traces(TraceReader& first, TraceReader& second, bool prefix = false);

}  // namespace rvscout
