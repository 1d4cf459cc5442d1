#include "run/loop/timekeeper.hpp"

#include <algorithm>

namespace rvscout {

void Timekeeper::read_clock() {
  seconds_ = seconds_before_ + std::chrono::duration<double>(std::chrono::steady_clock::now() - began_).count();
}

// A program or a shrinking that is under way when the time is up gets a moment more to finish.
bool Timekeeper::is_past_deadline() const {
  constexpr double kGraceSeconds = 1;
  if (!budget_ || seconds_ < *budget_ + kGraceSeconds) return false;
  return !wait_ || (!wait_->must_finish && seconds_ - wait_->since >= kGraceSeconds && !wait_->queue->is_ready(0));
}

bool Timekeeper::pause() {
  // A wait is suspect if it is this many times the longest before it, and this fraction of the run.
  constexpr double kSuspect = 10;
  if (has_stopped_) return false;
  read_clock();
  is_overdue_ = is_past_deadline();
  if (is_overdue_ && wait_ && seconds_ - wait_->since > std::max(kSuspect * longest_wait_, seconds_ / kSuspect)) {
    has_stalled_ = true;
  }
  has_stopped_ = (listener_ && !listener_()) || is_overdue_;
  return !has_stopped_;
}

bool Timekeeper::await(Queue& queue, bool must_finish) {
  read_clock();
  const double since = seconds_;
  wait_ = {&queue, since, must_finish};
  const bool is_ready = rvscout::await(queue, [this] { return pause(); });
  wait_.reset();
  if (!is_ready) return false;
  longest_wait_ = std::max(longest_wait_, seconds_ - since);
  has_stalled_ = false;
  return true;
}

}  // namespace rvscout
