// A finished run as the closing summary, holes.txt and the page all see it.
#pragma once

#include "coverage/holes/holes.hpp"
#include "run/loop/results.hpp"

namespace rvscout {

struct Review {
  // The results must outlive this. Bans explain holes only if it `searched`.
  Review(const Results& results, bool searched);

  Inventory inventory;
  std::vector<HoleGroup> holes;
};

// What a run did not stimulate, measure or check.
struct Limits {
  std::vector<std::string> untested_extensions;
  std::vector<std::string> idle_inputs;
  u64 custom_results = 0;
  u64 csr_reads = 0;
  std::vector<std::string> others;

  // Each is a phrase in lower case.
  [[nodiscard]] std::vector<std::string> lines() const;
};
Limits limits_of(const Results& results, bool searched);

}  // namespace rvscout
