// A violation that the user knows of and accepts.
#pragma once

#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include "base/bits.hpp"

namespace rvscout {

// What a waiver's condition can ask about. `rd`, `rs1` and `rs2` are the bits of those fields.
enum class Term : u8 { rd, rs1, rs2, imm, csr, rs1_value, rs2_value, address, mode, expected, actual, difference };
constexpr auto kTermNames = std::to_array<std::string_view>({"rd", "rs1", "rs2", "imm", "csr", "rs1_value", "rs2_value",
                                                             "address", "mode", "expected", "actual", "difference"});
using Terms = std::array<u64, kTermNames.size()>;

// (term & mask) is, or is not, from `low` to `high`.
struct Condition {
  Term term = Term::rd;
  u64 mask = ~u64{0};
  u64 low = 0;
  u64 high = 0;
  bool negated = false;

  [[nodiscard]] bool holds(const Terms& terms) const {
    const u64 value = terms.at(index_of(term)) & mask;
    return (value >= low && value <= high) != negated;
  }
};

struct Waiver {
  std::string name;
  std::string reason;
  std::vector<std::string> instructions;  // or "illegal"
  std::string field;
  std::vector<Condition> conditions;  // all must hold

  [[nodiscard]] bool concerns(std::string_view instruction, std::string_view what) const {
    return field == what && std::ranges::count(instructions, instruction) != 0;
  }
  [[nodiscard]] bool holds(const Terms& terms) const {
    return std::ranges::all_of(conditions, [&](const Condition& condition) { return condition.holds(terms); });
  }
};

}  // namespace rvscout
