// The files through which a run and a cluster's jobs talk. Each appears whole or not at all.
#pragma once

#include <chrono>

#include "jobs/queue.hpp"

namespace rvscout {

// What every job of a run needs.
struct Setup {
  TargetName target;
  std::string digest;  // the target's
  Simulator::Options options;
  std::string shared;  // from Simulator::share
};

// A job's answer: an outcome for each task, or else why there is none.
struct BatchResults {
  std::vector<Outcome> outcomes;
  std::string error;
};

// The files of one batch, in a folder that the run and its jobs share.
struct BatchFiles {
  fs::path dir;
  std::string name;

  static constexpr std::string_view kDone = "done";
  static constexpr std::chrono::seconds kPulse{2};

  [[nodiscard]] fs::path setup() const { return dir / "setup"; }
  [[nodiscard]] fs::path tasks() const { return dir / (name + ".tasks"); }
  [[nodiscard]] fs::path script() const { return dir / (name + ".sh"); }
  [[nodiscard]] fs::path log() const { return dir / (name + ".log"); }
  // A job that is alive changes it once in each kPulse.
  [[nodiscard]] fs::path pulse() const { return dir / (name + ".pulse"); }
  [[nodiscard]] fs::path results() const { return dir / kDone / name; }
};

void save(const fs::path& path, const Setup& setup);
void save(const fs::path& path, const std::vector<Job>& tasks);
void save(const fs::path& path, const BatchResults& results);
BatchResults load_results(const fs::path& path);

// What a job does: runs the tasks, and leaves the results. It stops once the tasks' file is gone.
// Returns whether it had no error.
bool run_batch(const BatchFiles& files);

}  // namespace rvscout
