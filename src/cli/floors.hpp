// `--fail-under`: the least coverage that a run must reach.
#pragma once

#include "coverage/model/tally.hpp"

namespace rvscout {

struct Floor {
  std::string kind;
  double percent = 0;
};

// Each is PERCENT, which is of code coverage, or KIND=PERCENT. Throws InputError.
std::vector<Floor> parse_floors(const std::vector<std::string>& texts);
// Throws InputError if the tally counts no point of a floor's kind.
void check_floors(const std::vector<Floor>& floors, const Tally& tally);
// A line for each floor that the coverage is below.
std::string describe_shortfalls(const std::vector<Floor>& floors, const Tally& tally);

}  // namespace rvscout
