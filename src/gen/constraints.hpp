// The user's limits on what is generated. They hold under every strategy.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "base/region.hpp"
#include "gen/recipe.hpp"

namespace rvscout {

struct Constraints {
  Constraints() { weights.fill(1); }

  std::vector<Region> memory;               // Code and data may go in these regions, which do not overlap.
  std::array<float, kKindCount> weights{};  // These multiply every recipe's weights, so 0 bans a kind.
  KnobSet<kKnobCount> banned_knobs;
  std::vector<std::string> banned_ops;
  u32 reserved_registers = 0;  // Only the start-up code may read or write these.
  std::vector<u8> startup;     // This code runs from the reset address, and falls through its end.
  bool self_checking = false;  // Programs fold every result into a signature, and check it.
};

}  // namespace rvscout
