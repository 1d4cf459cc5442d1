// Tells a mistake in a target file from a bug in the core.
#pragma once

#include "sim/verilator/model.hpp"

namespace rvscout {

// For a target whose first program has failed. Throws InputError, naming the likely key, if the
// core cannot run even a few plain instructions as the target describes it, or lacks a whole
// extension.
void diagnose(const Target& target, Model& model);

}  // namespace rvscout
