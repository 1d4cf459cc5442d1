// Turns failures into findings: shrinks them, groups them by bug, and steers the search around them.
// docs/findings.md describes how.
#pragma once

#include <map>

#include "jobs/pool/pool.hpp"
#include "run/findings/signature.hpp"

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
  static constexpr std::string_view kFolder = "findings";

  // All must outlive this. Shrinking calls `pause` often, and ends early if that says so.
  Triage(Simulator& simulator, JobLoader& loader, const Pause& pause)
      : simulator_(simulator), loader_(loader), pause_(pause) {}

  // Returns the finding if it is new, or has a smaller program now.
  const Finding* add(const Job& job, const Failure& failure, u64 cycles_before);
  // Call for each program that is proposed.
  void steer(Draft& draft, Rng& rng);

  [[nodiscard]] const std::vector<Finding>& findings() const { return findings_; }
  // Within the run's folder.
  static fs::path dir_of(std::size_t finding);
  // The programs that it has run in this process.
  [[nodiscard]] u64 runs() const { return runs_; }

  // During a pause, this is the state from before the `add`, along with the tries so far. The same
  // `add` then takes those as they came out, and goes on from there.
  void serialize(auto& archive) { archive(findings_, sightings_, tried_on_, tries_); }

 private:
  // The failures that look alike before they are shrunk.
  struct Sighting {
    u64 count = 0;
    std::size_t finding = 0;
  };

  struct Try {
    std::optional<Failure> failure;
    u64 cycles = 0;
    void serialize(auto& archive) { archive(failure, cycles); }
  };

  bool simulate(const Draft& draft);
  std::optional<Failure> run(const Draft& draft);
  bool fails_alone(const Setting& setting, const PinnedInstruction& pin, const Failure& like);
  Finding examine(const Draft& draft, const Failure& failure, bool alone);
  const Finding* file(Finding finding, Sighting& sighting);

  Simulator& simulator_;
  JobLoader& loader_;
  const Pause& pause_;
  std::optional<Pool> pool_;
  u64 effort_left_ = 0;   // for the failure at hand, in cycles or else in runs
  std::string tried_on_;  // identifies that failure
  std::vector<Try> tries_;
  std::size_t next_try_ = 0;
  u64 runs_ = 0;
  std::vector<Finding> findings_;
  std::map<std::string, Sighting> sightings_;
};

}  // namespace rvscout
