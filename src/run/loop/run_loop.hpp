// Sends programs to the simulator and counts what comes back, in order and within the budget.
#pragma once

#include <deque>
#include <functional>

#include "run/loop/results.hpp"
#include "run/loop/timekeeper.hpp"

namespace rvscout {

class RunLoop {
 public:
  // Hears of each program once it has been counted.
  using Listener = std::function<void(const Job&, const Outcome&)>;

  // Builds the model if need be. The target must outlive the loop.
  RunLoop(const Target& target, RunOptions options);

  // Runs the jobs in order, as far as the budget goes.
  void check(const std::vector<Job>& jobs, const Listener& listener);

  [[nodiscard]] const Results& results() const { return results_; }
  [[nodiscard]] JobLoader& loader() { return loader_; }
  [[nodiscard]] Timekeeper& timekeeper() { return timekeeper_; }
  // Rises with each simulation whose result a snapshot would hold.
  [[nodiscard]] u64 work_done() const { return results_.totals.programs + triage_.runs(); }

 private:
  // It fills `pending_` as the loop goes, and saves the loop's state with its own.
  friend class Searcher;

  [[nodiscard]] u64 programs_left() const;
  // Whether to take another program.
  [[nodiscard]] bool goes_on() const;
  [[nodiscard]] std::unique_ptr<Queue> open_queue(u64 most_workers);
  void run_pending(const Listener& listener);
  void send(Queue& queue, std::size_t room);
  void receive(Queue& queue, const Listener& listener);
  void examine(const Job& job, const Outcome& outcome, const Failure& failure);

  RunOptions options_;
  JobLoader loader_;
  std::unique_ptr<Simulator> simulator_;
  const Pause pause_ = [this] { return timekeeper_.pause(); };
  Triage triage_{*simulator_, loader_, pause_};
  Results results_;
  Timekeeper timekeeper_{options_.budget.seconds, results_.totals.seconds};
  // The programs that come next, of which the queue has the first.
  std::deque<Job> pending_;
  // The next program is known to fail. A run that was stopped while it shrank that failure must
  // report it when it is resumed, whatever budget it has left.
  bool is_examining_ = false;
};

}  // namespace rvscout
