// Points as Verilator describes them, and its coverage files.
#pragma once

#include <span>

#include "coverage/model/tally.hpp"

namespace rvscout {

// From the keys and values, in turn, that a model registers. The name is not yet unique.
Point verilator_point(std::span<const char* const> fields);

// From its key in a coverage file. It keeps the file's kind, even `user`.
Point verilator_point(std::string_view key);

// The fields of a key, with their %XX escapes.
struct VerilatorKey {
  explicit VerilatorKey(std::string_view key);
  [[nodiscard]] std::string_view group() const { return instance.substr(instance.starts_with("TOP.") ? 4 : 0); }

  std::string_view kind = "user";
  std::string_view module;
  std::string_view instance;
  std::string_view file;
  std::string_view line;
  std::string_view column;
  std::string_view comment;
  std::string_view lines;  // those of the point's block, as in 28-30,32
};

constexpr std::string_view kVerilatorHeader = "# SystemC::Coverage-3\n";
void append_verilator_line(std::string& text, std::string_view key, u64 count);

// The simulator's points in the format that `verilator_coverage` reads.
std::string to_verilator_file(const Tally& tally);

}  // namespace rvscout
