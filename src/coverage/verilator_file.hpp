// Points as Verilator describes them, and its coverage files.
#pragma once

#include <span>

#include "coverage/tally.hpp"

namespace rvscout {

// From the keys and values, in turn, that a model registers. The name is not yet unique.
Point verilator_point(std::span<const char* const> fields);

// The simulator's points in the format that `verilator_coverage` reads.
std::string to_verilator_file(const Tally& tally);

}  // namespace rvscout
