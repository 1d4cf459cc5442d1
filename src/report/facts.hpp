// What a target holds fixed or turns off, which explains some of a run's holes.
#pragma once

#include "coverage/holes/reasons.hpp"
#include "run/loop/results.hpp"

namespace rvscout {

// The classes, scenarios, knobs and instructions that generated programs leave out.
std::vector<std::string> banned_names(const Target& target);

// Bans count only if the programs were `generated`.
Facts facts_of(const Results& results, bool generated);

}  // namespace rvscout
