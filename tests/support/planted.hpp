// Copies of the demo core with the bugs of bench/planted.toml.
#pragma once

#include "support/support.hpp"

namespace rvscout {

struct Bug {
  std::string name;
  std::string finding;
};
std::vector<Bug> demo_bugs();

// Returns a target file with these bugs turned on.
std::string plant(const Scratch& scratch, const Words& selected);

}  // namespace rvscout
