// Why a program did not pass.
#pragma once

#include <array>
#include <string>
#include <string_view>

#include "arch/program/pinned.hpp"

namespace rvscout {

struct Failure {
  enum class Kind : u8 { mismatch, hang, assertion, protocol, crash };
  static constexpr auto kKindNames =
      std::to_array<std::string_view>({"mismatch", "hang", "assertion", "protocol", "crash"});

  Kind kind = Kind::mismatch;
  std::string title;   // one line with no values in it, so that failures of one bug share it
  std::string detail;  // lines for a person
  u64 cycle = 0;

  std::string symptom = title;  // the title without the op
  u64 pc = 0;                   // of the instruction that went wrong, if one did
  PinnedInstruction culprit;    // that instruction, with its values

  static constexpr std::string_view kWrongOperand = "wrong operand";

  [[nodiscard]] std::string_view kind_name() const { return kKindNames.at(index_of(kind)); }
};

}  // namespace rvscout
