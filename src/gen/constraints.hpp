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

  std::vector<Region> memory;               // where code and data may go; the regions do not overlap
  std::array<float, kKindCount> weights{};  // multiply every recipe's; 0 bans the kind
  EnumSet<Knob> banned_knobs;
  std::vector<std::string> banned_ops;
  u32 reserved_registers = 0;  // never read or written, other than by the start-up code
  std::vector<u8> startup;     // runs first, from the reset address, and falls through its end
  bool self_checking = false;  // programs fold every result into a signature, and check it
};

}  // namespace rvscout
