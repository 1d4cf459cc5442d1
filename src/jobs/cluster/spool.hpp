// Hands batches of programs to a cluster's launcher, over a shared folder. The launcher may wait for
// its job, as `srun` does, or return at once, as `bsub` does. A lost job is sent again; as an outcome
// depends on its program alone, it does no harm if the first then turns up.
#pragma once

#include <deque>
#include <map>

#include "base/child.hpp"
#include "jobs/cluster/batch.hpp"

namespace rvscout {

class Spool final : public Queue {
 public:
  using Clock = std::chrono::steady_clock;
  struct Settings {
    std::vector<std::string> launcher;  // the script's path is added
    fs::path binary;                    // of rvscout
    unsigned workers = 1;
    unsigned batch = 1;
    // A job is lost when its launcher fails, when its pulse stops for this long,
    Clock::duration silence = std::chrono::minutes(2);
    // or when its launcher has returned and it has not started in this long, which then doubles.
    Clock::duration start = std::chrono::minutes(30);
    Clock::duration pause = std::chrono::milliseconds(500);  // before a failed job goes again; it doubles too
  };

  // Borrows `dir` from the folder, which must outlive this. `share` fills in the setup, and puts
  // there whatever else the jobs need.
  Spool(OutputFolder& folder, const fs::path& dir, Settings settings,
        const std::function<Setup(const fs::path&)>& share);
  ~Spool() override;

  void submit(Job job) override;
  std::pair<Job, Outcome> take() override;
  bool is_ready(int milliseconds) override;
  [[nodiscard]] std::size_t in_flight() const override { return jobs_.size(); }

 private:
  struct Batch {
    u64 first = 0;
    BatchFiles files;
    std::unique_ptr<Child> launcher;  // null while it waits to go again
    Clock::time_point since;          // of the last sign of life, or else when to go again
    Clock::time_point looked;
    Clock::duration patience{};
    std::string pulse;
    unsigned failures = 0;
  };

  void send(bool partial_too);
  void launch(Batch& batch);
  void collect();
  void watch(Batch& batch);
  void lose(Batch& batch, const std::string& why);
  void retire(Batch& batch);

  OutputFolder& folder_;
  fs::path dir_;
  Settings settings_;
  std::string tag_;  // keeps the jobs of an earlier run in the folder from passing for ours
  std::deque<Job> jobs_;
  u64 taken_ = 0;  // the number of jobs_[0]
  u64 sent_ = 0;
  bool submitted_ = false;  // since the last `take`
  Clock::time_point collected_;
  std::map<std::string, Batch> batches_;
  std::vector<std::unique_ptr<Child>> leaving_;  // launchers whose batch no longer needs them
  std::map<u64, Outcome> outcomes_;
};

// The words of a launcher as the user gave it, with `slurm` or `lsf` spelt out. Throws InputError.
std::vector<std::string> launcher_words(const std::string& text);

}  // namespace rvscout
