// Keeps a run's time, and stops the run when that is up or when its owner asks.
#pragma once

#include <chrono>

#include "jobs/pool/pool.hpp"

namespace rvscout {

class Timekeeper {
 public:
  // It keeps `seconds` up to date, which must outlive it.
  Timekeeper(std::optional<double> budget, double& seconds) : budget_(budget), seconds_(seconds) {}

  // `listener` is called for each program, and several times a second while one takes long. The run's
  // state is whole then. Once it has returned false, the run soon stops; a failure that was being
  // shrunk is counted as it stands, so that no later snapshot is fit to go on from.
  void on_pause(Pause listener) { listener_ = std::move(listener); }
  // Returns whether to go on.
  bool pause();
  // Waits for the queue's oldest job, with pauses. Returns false if the run has stopped instead. The
  // deadline does not stop the wait for a job that `must_finish`.
  bool await(Queue& queue, bool must_finish);

  void read_clock();
  // The run had these seconds behind it when this process took it up.
  void resume_at(double seconds) { seconds_before_ = seconds; }
  void stop() { has_stopped_ = true; }

  [[nodiscard]] bool has_stopped() const { return has_stopped_; }
  // Whether the time ran out a while ago, so that the run stops after this pause.
  [[nodiscard]] bool is_overdue() const { return is_overdue_; }
  // Whether it ran out during a wait far longer than any other, for a program that may never end.
  [[nodiscard]] bool has_stalled() const { return has_stalled_; }

  void serialize(auto& archive) { archive(has_stalled_, longest_wait_); }

 private:
  struct Wait {
    Queue* queue = nullptr;
    double since = 0;
    bool must_finish = false;
  };

  [[nodiscard]] bool is_past_deadline() const;

  std::optional<double> budget_;
  double& seconds_;
  std::chrono::steady_clock::time_point began_ = std::chrono::steady_clock::now();
  double seconds_before_ = 0;
  Pause listener_;
  std::optional<Wait> wait_;
  double longest_wait_ = 0;
  bool has_stopped_ = false;
  bool is_overdue_ = false;
  bool has_stalled_ = false;
};

}  // namespace rvscout
