// What a simulator runs between a program's end and noticing it.
#pragma once

#include "check/trace/cursor.hpp"

namespace rvscout {

// Whether all that is left of the trace is a short loop that does nothing new: the one that the
// last record is part of, or a jump to itself. It moves the cursor, if so to the trace's end.
bool skip_idle_tail(Cursor& cursor, const InstructionSet& set);

}  // namespace rvscout
