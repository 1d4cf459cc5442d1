// The fast path for coverage: the same points as Verilator's counters give, without the counts.
//
// Verilator tests and counts each toggling bit where the signal is computed. That code is replaced
// by one store a word, and vector instructions then find the changes of many words at once. Other
// counters become flags, set without a branch.
#pragma once

#include <optional>

#include "base/files.hpp"

namespace rvscout::fast {

// Rewrites the C++ in `dir`, and adds marks.inc for the harness. If it meets coverage code that it
// does not fully understand, it changes nothing and returns that code's place.
std::optional<std::string> rewrite_model(const fs::path& dir);

}  // namespace rvscout::fast
