// One instruction, with the values that it ran on.
#pragma once

#include "base/bits.hpp"

namespace rvscout {

struct PinnedInstruction {
  u32 bits = 0;  // 0 for none
  u64 rs1_value = 0;
  u64 rs2_value = 0;
  u64 loaded = 0;
  bool operator==(const PinnedInstruction&) const = default;
};

}  // namespace rvscout
