#include "run/store/checkpointer.hpp"

namespace rvscout {

void Checkpointer::run(const Pause& goes_on, const RunLoop::Listener& listener) {
  Timekeeper& time = loop_.timekeeper();
  // A run that stops is saved at the pause that stops it, as its state is not whole afterwards.
  bool has_stopped = false;
  time.on_pause([&] {
    has_stopped = !goes_on() || time.is_overdue();
    const bool is_due = loop_.results().totals.seconds >= due_at_ && loop_.work_done() != work_saved_;
    if (has_stopped || is_due) save(has_stopped);
    return !has_stopped;
  });
  save(false);
  searcher_.run(listener);
  time.on_pause({});
  if (!has_stopped) save(true);
}

void Checkpointer::save(bool is_last) {
  const Results& results = loop_.results();
  const Totals& totals = results.totals;
  Snapshot snapshot = searcher_.snapshot();
  // Only `--from` reads the model, which is a third of what is written and changes ever more slowly.
  if (is_last || totals.programs >= model_due_at_) {
    model_due_at_ = totals.programs + totals.programs / 8;
  } else {
    snapshot.stored.model = {};
  }
  snapshot.checkpoint.options = options_;
  write_store(results.folder().path(), snapshot);
  work_saved_ = loop_.work_done();
  // A young run has little to save, and gains most from it.
  due_at_ = totals.seconds + std::min(interval_, std::max(1., totals.seconds / 2));
}

}  // namespace rvscout
