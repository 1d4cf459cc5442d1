// A violation that the user knows of and accepts.
#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <vector>

#include "arch/isa/csr.hpp"
#include "arch/isa/op.hpp"

namespace rvscout {

// What a waiver's condition can ask about. `rd`, `rs1` and `rs2` are the bits of those fields.
enum class Term : u8 {
  bits,
  rd,
  rs1,
  rs2,
  csr,
  rs1_value,
  rs2_value,
  mode,
  trap,
  cause,
  expected,
  actual,
  difference,
  flipped
};
constexpr auto kTermNames =
    std::to_array<std::string_view>({"bits", "rd", "rs1", "rs2", "csr", "rs1_value", "rs2_value", "mode", "trap",
                                     "cause", "expected", "actual", "difference", "flipped"});

// A term that is not known satisfies any condition.
struct Terms {
  explicit Terms(u32 bits) {
    (*this)[Term::bits] = bits;
    (*this)[Term::rd] = formats::kRdField.extract(bits);
    (*this)[Term::rs1] = formats::kRs1Field.extract(bits);
    (*this)[Term::rs2] = formats::kRs2Field.extract(bits);
    (*this)[Term::csr] = bits >> 20;
  }
  std::optional<u64>& operator[](Term term) { return values.at(index_of(term)); }

  std::array<std::optional<u64>, kTermNames.size()> values;
};

// (term & mask) is, or is not, from `low` to `high`.
struct Condition {
  Term term = Term::rd;
  u64 mask = ~u64{0};
  u64 low = 0;
  u64 high = 0;
  bool negated = false;

  [[nodiscard]] bool holds(const Terms& terms) const {
    const std::optional<u64> value = terms.values.at(index_of(term));
    return !value || ((*value & mask) >= low && (*value & mask) <= high) != negated;
  }
};

struct Waiver {
  std::string name;
  std::string reason;
  std::vector<std::string> instructions;  // ops, classes, or "illegal"
  std::string field;                      // empty if the waiver only bans a scenario
  std::vector<Condition> conditions;      // all must hold

  // The model cannot follow a core that traps differently, so such cases are not generated.
  [[nodiscard]] bool steers() const { return field.empty() || field == std::string_view("trap"); }

  // `op` is null for an illegal instruction.
  [[nodiscard]] bool concerns(const Op* op) const {
    return std::ranges::any_of(instructions, [&](const std::string& each) {
      return op == nullptr ? each == "illegal" : each == op->name || each == kClassNames.at(index_of(op->cls));
    });
  }
  [[nodiscard]] bool matches(const Op* op, std::string_view what, const Terms& terms) const {
    return field == what && concerns(op) &&
           std::ranges::all_of(conditions, [&](const Condition& condition) { return condition.holds(terms); });
  }
};

}  // namespace rvscout
