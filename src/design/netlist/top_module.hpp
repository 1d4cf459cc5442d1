// What a testbench must know of a core's top module, read from its sources. Widths are not among it:
// they may depend on any expression, so the simulator works them out.
#pragma once

#include <set>

#include "design/target/target.hpp"

namespace rvscout {

struct TopModule {
  struct Port {
    enum class Direction : u8 { input, output, inout };
    std::string name;
    Direction direction = Direction::input;
    bool one_bit = false;  // for certain
    bool array = false;    // unpacked
  };

  std::string name;
  std::vector<Port> ports;
  // The package of each constant that the module does not declare itself.
  std::map<std::string, std::string> packages;
  // The type of each parameter and port that is an enumeration, as in "pkg::state_t". Strict
  // simulators give one no number without a cast.
  std::map<std::string, std::string> enumerations;
  // Where the sources' included files lie.
  std::set<fs::path> include_dirs;

  // Null if there is none.
  [[nodiscard]] const Port* find(std::string_view port) const;
  // An expression in the module's scope, rewritten for the scope that has it as `instance`.
  [[nodiscard]] std::string from_outside(std::string_view expression, std::string_view instance) const;
};

// The folders in which Verilator would look for included files and for modules, in order.
std::vector<fs::path> search_dirs(const Rtl& rtl, const fs::path& root);

// Throws InputError if a file or the module is missing.
TopModule read_top_module(const Rtl& rtl, const fs::path& root);

}  // namespace rvscout
