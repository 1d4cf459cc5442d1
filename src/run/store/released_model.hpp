// Reads the model of a store of format 2, which holds numbers without the names that they stand for.
#pragma once

#include "arch/profile/profile.hpp"
#include "search/saved_model.hpp"

namespace rvscout {

// Returns the model as the present format would hold it.
//
// Format 2 numbers the ops of the run's target, but does not say what ISA that target had. The first of
// `candidates` whose ops agree with the model gives them their names. If none agrees, then what was
// learned of single ops is left out.
SavedModel name_released_model(const SavedModel& numbered, std::span<const Profile* const> candidates);

}  // namespace rvscout
