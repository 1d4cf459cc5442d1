// Operand values: corner cases, and operands that give a wanted result.
#pragma once

#include <optional>

#include "gen/draft.hpp"

namespace rvscout {

// Draws a value of `width` bits, and extends it with zeros.
u64 draw_value(OperandDraft draft, unsigned width, Rng& rng);

// A value that the op's immediate can hold and that makes neither a hint nor a reserved encoding.
i64 draw_immediate(OperandDraft draft, const Format& format, Rng& rng);

struct Solution {
  u64 a = 0;
  u64 b = 0;  // rs2, or the immediate
};

// Operands for which a computing op gives `result`, if a short search finds some.
std::optional<Solution> solve(const Op& op, u64 result, unsigned xlen, Rng& rng);

}  // namespace rvscout
