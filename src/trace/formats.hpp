// The reader of each format. Each function is given a cursor at the start of a line, and returns
// null unless a trace in its format begins there.
#pragma once

#include "trace/reader.hpp"

namespace rvscout {

std::unique_ptr<TraceReader> try_rvfi(Lines lines);
std::unique_ptr<TraceReader> try_spike(Lines lines);
std::unique_ptr<TraceReader> try_csv(Lines lines);
// Ibex's tracer, and CV32E40P's.
std::unique_ptr<TraceReader> try_tracer(Lines lines);

}  // namespace rvscout
