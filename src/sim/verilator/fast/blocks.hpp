// Recognises the coverage code in Verilator's C++.
#pragma once

#include <span>

#include "sim/verilator/fast/expression.hpp"

namespace rvscout::fast {

// Some bits of one word of a signal, whose toggles have consecutive counters.
struct Watch {
  std::string word;  // the same at every place that watches it
  u64 mask = 0;
  Origin value;
  u32 counter = 0;  // of the lowest bit
};

// `if (CONDITION) { ... }`, in which Verilator compares a signal with its last value, counts the
// toggles, and keeps the new value.
struct Block {
  std::size_t lines = 0;
  std::string preamble;  // statements that the values need
  std::vector<Watch> watches;
  bool two_way = false;  // each bit has a counter for falling, and then one for rising
};

// `array` is how the code names its counters, as in "vlSymsp->__Vcoverage".
std::optional<u32> counter_increment(std::string_view statement, std::string_view array);
// The block that starts at the first line, if there is one that we fully understand.
std::optional<Block> read_block(std::span<const std::string_view> lines, std::string_view array);

// The number of spaces that start the line.
inline std::size_t indent_of(std::string_view line) { return std::min(line.find_first_not_of(' '), line.size()); }

constexpr std::string_view kShadowMark = "__Vtogcov__";

}  // namespace rvscout::fast
