// Just enough understanding of Verilator's C++ expressions to tell where their bits come from.
// It puts brackets around every operation, and spaces around every operator.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "base/bits.hpp"

namespace rvscout::fast {

// The pieces between separators that no bracket encloses.
std::vector<std::string_view> split_outside_brackets(std::string_view text, char separator);

// The operands and operators of the outermost operation, or else one piece.
std::vector<std::string_view> outermost(std::string_view expression);

// Without brackets or casts around it.
std::string_view bare(std::string_view expression);

std::optional<u64> constant(std::string_view expression);

// Some bits of an expression, as those of a simpler one: bit n is bit n + shift of `source`.
struct Origin {
  std::string source;
  int shift = 0;
  bool inverted = false;
  bool operator<(const Origin& other) const {
    return std::tie(source, shift, inverted) < std::tie(other.source, other.shift, other.inverted);
  }
};
Origin origin_of(std::string_view expression, u64 bits);

// An expression for the origin's bits in `mask`, with the rest zero.
std::string render(const Origin& origin, u64 mask);

}  // namespace rvscout::fast
