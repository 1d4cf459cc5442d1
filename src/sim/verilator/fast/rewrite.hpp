// The fast path for coverage: the same points as Verilator's counters give, without the counts.
//
// Verilator tests and counts each toggling bit where the signal is computed. That code is replaced
// by one store a word, and vector instructions then find the changes of many words at once. Other
// counters become flags.
#pragma once

#include <optional>

#include "base/files.hpp"

namespace rvscout::fast {

// Part of a cached model's key. Raise it whenever the same C++ would be rewritten differently.
constexpr int kRevision = 2;
constexpr std::string_view kOldestVerilator = "5.006";
constexpr std::string_view kNewestVerilator = "5.052";

// Rewrites the C++ in `dir`, and adds marks.inc for the harness. If it cannot be sure of the code,
// or of the version that `verilator` names, it changes nothing and returns why.
std::optional<std::string> rewrite_model(const fs::path& dir, std::string_view verilator);

}  // namespace rvscout::fast
