// Which of a profile's waivers covers a difference between the core and the model.
#pragma once

#include "arch/iss/hart.hpp"

namespace rvscout {

// Its place among the profile's waivers, for a field of the step that the hart has just made.
std::optional<std::size_t> find_waiver(const Hart& hart, std::string_view field, u64 expected, u64 actual);

// Counts that step in `minstret` if a waiver says that the core does so against the specification:
// the step trapped, or wrote the count. Returns that waiver.
std::optional<std::size_t> follow_miscount(Hart& hart);

}  // namespace rvscout
