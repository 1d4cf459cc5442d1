// The options that a run remembers, so that `--resume` needs none.
#pragma once

#include "commands.hpp"

namespace rvscout {

std::string remember_options(RunArguments arguments);
// Fills in the options that were not given. Throws InputError if one that was given would make it another run.
void recall_options(const std::string& remembered, RunArguments& arguments);

}  // namespace rvscout
