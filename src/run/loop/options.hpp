// What the user asks of a run.
#pragma once

#include "jobs/queue.hpp"

namespace rvscout {

// A run ends at the first of these that is set. If none is, it ends when little is left to find.
struct Budget {
  std::optional<u64> programs;
  std::optional<u64> cycles;
  std::optional<double> seconds;
  bool until_finding = false;

  [[nodiscard]] bool is_open() const { return !programs && !cycles && !seconds; }
};

struct RunOptions {
  OutputFolder* folder = nullptr;  // for the findings. Without one, they are not written.
  unsigned jobs = 1;
  Simulator::Options simulator;
  Cluster cluster;
  Budget budget;
  std::vector<std::string> baselines;
  bool resumes = false;  // and so gets what the baselines cover from its checkpoint
};

// For a run that makes its own programs.
struct Search {
  std::string strategy;
  u64 seed = 1;
  // Program n is chosen knowing exactly the programs up to n - window, however many workers run.
  unsigned window = 16;
  bool whole_programs = false;        // the strategy gets one sample of coverage for each
  std::optional<u64> program_cycles;  // about how long `scout` makes each
};

}  // namespace rvscout
