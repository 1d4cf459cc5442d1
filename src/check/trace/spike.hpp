// Spike as the reference model. A core that agrees with our model agrees with Spike wherever our
// model does, so this runs the program on Spike and holds the two models against each other.
#pragma once

#include "arch/profile/profile.hpp"
#include "arch/program/program.hpp"
#include "check/checker/failure.hpp"

namespace rvscout {

struct SpikeVerdict {
  std::optional<Failure> failure;  // the models differ
  u64 compared = 0;                // instructions
  u64 instructions = 0;            // that the program takes on our model, with no interrupts
  // Empty if the whole program was compared. Otherwise, what the next instruction does that
  // Spike cannot be set to do as the core does, such as "meets a bus error".
  std::string stopped_by;
};

// Runs `spike` from the PATH, which must know --instructions, with the profile's ISA, modes and PMP.
// It is safe to call from several threads. Throws ToolError if Spike is missing or fails.
SpikeVerdict check_against_spike(const Profile& core, const Program& program, u64 instruction_limit);

}  // namespace rvscout
