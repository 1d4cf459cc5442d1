// Strategies side by side, over seeds and targets.
#pragma once

#include "run/loop/options.hpp"

namespace rvscout {

struct StudyPlan {
  std::vector<std::string> targets;
  // The first is held against the rest. "NAME:N" runs only the first N seeds.
  std::vector<std::string> strategies{"scout", "random", "swarm",    "linear",    "ga",
                                      "svm",   "rnn",    "gru-lstm", "rlgru-lstm"};
  u64 seeds = 10;
  u64 cycles = 2'000'000;
  Search search;  // with the first seed
  bool equal_programs = false;
  unsigned jobs = processor_count();
  fs::path out = "study";
};

// Writes the tables and plots. Returns whether every run was free of findings.
bool run_study(const StudyPlan& plan);

}  // namespace rvscout
