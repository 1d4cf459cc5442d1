// Builds a target's RTL with Verilator, once for each content.
#pragma once

#include "design/target/target.hpp"
#include "sim/data_files.hpp"
#include "sim/verilator/elaborate.hpp"

namespace rvscout {

struct Built {
  fs::path library;
  fs::path root;          // of the sources, which coverage points name relative to it
  std::string verilator;  // its version
  // Why the model uses Verilator's own counters although the fast path was asked for.
  std::string slow_because;
  DataFiles data;
  Elaboration elaboration;
};

enum class Flavour : u8 {
  fast,
  exact,  // with Verilator's own counters
  waves,  // with a trace of every signal, and no coverage
};

// Throws InputError if Verilator refuses the RTL, and ToolError if anything else fails.
Built build_model(const Rtl& rtl, Flavour flavour);

// As `verilator --version` gives it. Throws ToolError if there is none, or if it is too old.
std::string verilator_version();

// What Verilator is told about the design. Paths are relative to the root of the sources. The
// module that shows a trace's expressions is not among its files.
std::vector<std::string> verilator_command(const Rtl& rtl, bool coverage);

// The member of a model for the port with this symbol. Verilator renames a word that C++ reserves,
// and only the model's header shows which words those are.
std::string member_of(const std::string& symbol, std::string_view header);

}  // namespace rvscout
