// Distils a run's programs into a short regression suite with the same coverage.
#pragma once

#include "run/loop/kept_programs.hpp"

namespace rvscout {

struct Suite {
  std::vector<Job> jobs;
  u64 cycles = 0;
  u64 covered = 0;
};

// Runs the jobs, and then cuts each down to the points that it alone hits. `progress` hears how
// many of how many are done.
Suite distil(const std::vector<Job>& jobs, const Target& target, const Tally& tally, Simulator& simulator,
             unsigned workers, const std::function<void(std::size_t, std::size_t)>& progress);

}  // namespace rvscout
