// A program on the reference model, with no core beside it.
#pragma once

#include <functional>
#include <optional>

#include "arch/iss/hart.hpp"
#include "arch/program/program.hpp"

namespace rvscout {

struct LoneRun {
  u64 instructions = 0;
  std::optional<u64> exit_code;  // if it reached its end; 0 is a pass
  bool stuck = false;            // in a loop that only an interrupt could leave
  Step last;                     // points into the profile
};

// Runs to the program's end, or for `limit` instructions. `each` is given every one.
LoneRun run_alone(const Profile& profile, const Program& program, u64 limit,
                  const std::function<void(const Step&)>& each = {});

}  // namespace rvscout
