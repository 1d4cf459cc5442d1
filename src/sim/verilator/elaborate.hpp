// Has Verilator elaborate a target's RTL, once for each content.
#pragma once

#include <memory>

#include "design/target/target.hpp"

namespace rvscout {

struct Design;

struct Elaboration {
  std::shared_ptr<const Design> design;  // null if there is a problem
  // The lines that only an RVFI macro brings in. They need only the preprocessor, so they are often
  // known even where the design is not.
  SourceLines trace_lines;
  std::string problem;  // a clause, such as "Verilator refuses the RTL (...)"
};

// `root` is the folder of the sources, and `verilator` is the version that is on the PATH. A design
// that the cache lacks is added to it, unless the cache is read-only. Throws InputError if a file
// is missing.
Elaboration elaborate(const Rtl& rtl, const fs::path& root, const std::string& verilator);

// For users that can do without Verilator: its absence is only the result's problem.
Elaboration elaborate_if_possible(const Rtl& rtl, const fs::path& root);

// The macros that usually guard a core's RVFI logic.
constexpr auto kTraceMacros = std::to_array<std::string_view>({"RVFI", "RISCV_FORMAL"});

}  // namespace rvscout
