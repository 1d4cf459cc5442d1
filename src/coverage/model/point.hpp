// Something that a run can cover.
#pragma once

#include <string>
#include <string_view>

#include "base/bits.hpp"

namespace rvscout {

// The kind of our own bins and of the RTL's `cover` points. Every other kind is code coverage.
constexpr std::string_view kFunctional = "functional";

struct Point {
  std::string kind;  // line, branch, toggle, functional, and whatever else the simulator has
  // Unique, and free of line numbers, so that it survives edits elsewhere in the file.
  std::string name;
  std::string group;  // the instance, or the cross
  std::string file;   // empty for our own bins
  u32 line = 0;
  std::string module;
  std::string key;                      // as Verilator's coverage files identify it
  bool needs_directed_program = false;  // a bin that the generator never aims at on this core

  [[nodiscard]] bool is_functional() const { return kind == kFunctional; }
};

}  // namespace rvscout
