// What a glance at Verilog text shows. It is no parser: it knows nothing of macros, scopes or
// generate blocks, so what it finds is only a hint.
#pragma once

#include <map>
#include <set>
#include <string_view>
#include <vector>

namespace rvscout {

// The text must outlive this.
struct Skim {
  using Links = std::map<std::string_view, std::vector<std::string_view>>;

  explicit Skim(std::string_view text);

  // Of the `if` on a line, counted from 1: the parts of its condition that `&&` joins.
  [[nodiscard]] std::vector<std::string_view> clauses(std::size_t line) const;
  // The first line after this one that is indented no further.
  [[nodiscard]] std::size_t block_end(std::size_t line) const;

  std::vector<std::string_view> lines{""};                  // from 1, without their comments
  std::map<std::string_view, std::string_view> parameters;  // with their default values
  std::set<std::string_view> constants;                     // assign a = '0;
  Links copies;                                             // from `b` to `a`, for assign a = b;
  std::map<std::string_view, Links> instances;              // from each port to its net, or to "" for a constant
};

// The identifiers in an expression, apart from those in square brackets or after a dot.
std::vector<std::string_view> identifiers(std::string_view text);

}  // namespace rvscout
