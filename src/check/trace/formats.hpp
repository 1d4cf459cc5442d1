// The reader of each format. Each function is given a cursor at the start of a line, and returns
// null unless a trace in its format begins there.
#pragma once

#include "check/trace/reader.hpp"

namespace rvscout {

std::unique_ptr<TraceReader> try_rvfi(const Lines& start);
std::unique_ptr<TraceReader> try_spike(const Lines& start);
std::unique_ptr<TraceReader> try_csv(const Lines& lines);
// Ibex's tracer, and CV32E40P's.
std::unique_ptr<TraceReader> try_tracer(const Lines& start);

}  // namespace rvscout
