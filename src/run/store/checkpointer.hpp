// Decides when a search is saved to its folder's store.
#pragma once

#include "run/loop/searcher.hpp"

namespace rvscout {

class Checkpointer {
 public:
  // `options` are the command's, in its own form. Checkpoints are at most `interval` seconds apart.
  // The loop and the searcher must outlive this.
  Checkpointer(RunLoop& loop, Searcher& searcher, std::string options, double interval)
      : loop_(loop), searcher_(searcher), options_(std::move(options)), interval_(interval) {}

  // Runs the search, with a checkpoint at its start, at intervals and at its end. `goes_on` is asked at each pause.
  void run(const Pause& goes_on, const RunLoop::Listener& listener);

 private:
  void save(bool is_last);

  RunLoop& loop_;
  Searcher& searcher_;
  std::string options_;
  double interval_;
  double due_at_ = 0;  // in the run's seconds
  u64 work_saved_ = 0;
  u64 model_due_at_ = 0;  // in programs
};

}  // namespace rvscout
