// Turns failures into findings: shrinks them, groups them by bug, and steers the search around them.
// docs/findings.md describes how.
#pragma once

#include <map>

#include "campaign/signature.hpp"
#include "sim/pool.hpp"

namespace rvscout {

struct Finding {
  Job job;          // the smallest that is known to fail
  Failure failure;  // of that job
  Job original;
  Signature signature;
  fs::path dir;  // within the run's
  u64 count = 0;
  u64 instructions = 0;
  u64 first_cycle = 0;  // of the run
  double shrink_seconds = 0;
  double pressure = 0;  // the share of programs that are steered around it
};

class Triage {
 public:
  // Both must outlive this.
  Triage(Simulator& simulator, JobLoader& loader) : simulator_(simulator), loader_(loader) {}

  // Returns the finding if it is new, or has a smaller program now.
  const Finding* add(const Job& job, const Failure& failure, u64 cycles_before);
  // Call for each program that is proposed.
  void steer(Draft& draft, Rng& rng);

  [[nodiscard]] const std::vector<Finding>& findings() const { return findings_; }

 private:
  // The failures that look alike before they are shrunk.
  struct Sighting {
    u64 count = 0;
    std::size_t finding = 0;
  };

  std::optional<Failure> run(const Draft& draft);
  bool fails_alone(const Setting& setting, const Pin& pin, const Failure& like);
  Finding examine(const Draft& draft, const Failure& failure, bool alone);
  const Finding* file(Finding finding, Sighting& sighting);

  Simulator& simulator_;
  JobLoader& loader_;
  std::optional<Pool> pool_;
  u64 effort_left_ = 0;  // for the failure at hand, in cycles or else in runs
  std::vector<Finding> findings_;
  std::map<std::string, Sighting> sightings_;
};

}  // namespace rvscout
