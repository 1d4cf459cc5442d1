// A run that makes its own programs: it asks a strategy for them, and tells it what each covered.
#pragma once

#include "run/loop/run_loop.hpp"
#include "run/store/store.hpp"
#include "search/strategy.hpp"

namespace rvscout {

class Searcher {
 public:
  // The loop must be new, and outlive this.
  Searcher(RunLoop& loop, Search search);

  // Call at most one of these two, and before `run`.
  // The earlier run's programs come first, and then its model goes on.
  void start_from(const Stored& earlier);
  // Also brings the findings' folders back to the checkpoint. Throws InputError if the RTL has changed.
  void restore(Checkpoint checkpoint);

  void run(const RunLoop::Listener& listener = {});
  // It refers to the run, which must not go on before it has been written.
  [[nodiscard]] Snapshot snapshot();

  // For `snapshot` and `restore`.
  template <class Archive>
  void serialize(Archive& archive);

 private:
  void make_strategy();
  void propose_and_run(const RunLoop::Listener& listener);
  void learn(const Draft& draft, const Outcome& outcome);
  [[nodiscard]] std::string rtl_identity() const;

  RunLoop& loop_;
  Results& results_ = loop_.results_;
  Search search_;
  u64 seed_ = search_.seed;
  Rng steering_ = Rng::stream(seed_, 1);
  SavedModel inherited_;                // from an earlier run, until its programs have run
  std::unique_ptr<Strategy> strategy_;  // from then on
  u64 snapshots_ = 0;
};

}  // namespace rvscout
