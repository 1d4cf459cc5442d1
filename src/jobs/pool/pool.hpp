// Worker processes that each hold a copy of the model. RTL that crashes or never settles costs
// one worker and one program, and the run goes on.
#pragma once

#include <deque>
#include <functional>
#include <map>

#include "base/process.hpp"
#include "jobs/queue.hpp"

namespace rvscout {

class Pool final : public Queue {
 public:
  static constexpr std::string_view kStuck = "the simulator is stuck";  // the failure's title

  // Both must outlive the pool.
  Pool(Simulator& simulator, JobLoader& loader, unsigned workers);
  ~Pool() override;

  void submit(Job job) override;
  std::pair<Job, Outcome> take() override;
  [[nodiscard]] std::size_t in_flight() const override { return jobs_.size(); }
  bool is_ready(int milliseconds) override;

 private:
  struct Worker {
    pid_t pid = 0;
    Descriptor socket;
    std::deque<u64> assigned;
    std::string unsent;  // of its jobs
  };
  struct Answer {
    Outcome outcome;
    std::string error;
    bool input_error = false;
  };

  void start(Worker& worker);
  [[noreturn]] void serve(int socket);
  void dispatch();
  static void flush(Worker& worker);
  void receive(Worker& worker);

  Simulator& simulator_;
  JobLoader& loader_;
  std::vector<Worker> workers_;
  std::deque<Job> jobs_;
  u64 taken_ = 0;  // the number of jobs_[0]
  std::deque<u64> unassigned_;
  std::map<u64, Answer> answers_;
};

// Returns whether to go on.
using Pause = std::function<bool()>;

// Waits for the queue's oldest job. It calls `pause` several times a second meanwhile, and once
// the job is done, so that a signal that also ended a simulator is met before that simulator's
// failure. Returns false as soon as `pause` does.
bool await(Queue& queue, const Pause& pause);

}  // namespace rvscout
