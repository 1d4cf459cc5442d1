#include "run/loop/run_loop.hpp"

#include "design/attach/diagnosis.hpp"
#include "run/findings/finding_folder.hpp"

namespace rvscout {

RunLoop::RunLoop(const Target& target, RunOptions options)
    : options_(std::move(options)),
      loader_(target),
      simulator_(Simulator::make(target, options_.simulator)),
      results_(target, options_, *simulator_, triage_) {}

void RunLoop::check(const std::vector<Job>& jobs, const Listener& listener) {
  pending_.assign(jobs.begin(), jobs.end());
  run_pending(listener);
  results_.is_complete = pending_.empty();
}

u64 RunLoop::programs_left() const {
  const u64 most = options_.budget.programs.value_or(~u64{0});
  return std::max<u64>(most - std::min(most, results_.totals.programs), is_examining_ ? 1 : 0);
}

bool RunLoop::goes_on() const {
  const Budget& budget = options_.budget;
  const Totals& totals = results_.totals;
  const bool is_spent = programs_left() == 0 || (budget.cycles && totals.cycles >= *budget.cycles) ||
                        (budget.seconds && totals.seconds >= *budget.seconds) ||
                        (budget.until_finding && !results_.findings.empty());
  return !timekeeper_.has_stopped() && (is_examining_ || !is_spent);
}

std::unique_ptr<Queue> RunLoop::open_queue(u64 most_workers) {
  return rvscout::open_queue(results_.target, *simulator_, options_.simulator, loader_, options_.cluster,
                             std::min<u64>({options_.jobs, most_workers, programs_left()}));
}

void RunLoop::run_pending(const Listener& listener) {
  constexpr std::size_t kQueuedPerJob = 16;
  if (pending_.empty() || !goes_on()) return;
  const auto queue = open_queue(pending_.size());
  while (!pending_.empty() && goes_on()) {
    send(*queue, kQueuedPerJob * options_.jobs * options_.cluster.batch);
    receive(*queue, listener);
  }
}

void RunLoop::send(Queue& queue, std::size_t room) {
  while (queue.in_flight() < std::min<u64>({pending_.size(), room, programs_left()}))
    queue.submit(pending_[queue.in_flight()]);
}

void RunLoop::receive(Queue& queue, const Listener& listener) {
  if (!timekeeper_.await(queue, is_examining_)) return;
  auto [job, outcome] = queue.take();
  if (outcome.cut_short) {
    results_.totals.cycles += outcome.cycles;
    return timekeeper_.stop();
  }
  if (outcome.failure) examine(job, outcome, *outcome.failure);
  is_examining_ = false;
  timekeeper_.read_clock();
  results_.count(job, outcome);
  pending_.pop_front();
  listener(job, outcome);
}

void RunLoop::examine(const Job& job, const Outcome& outcome, const Failure& failure) {
  // A built-in target is known to be right, and so is an RTL assertion. Probing runs in this
  // process, so a model that has crashed or stuck is left alone.
  const bool may_be_miswired = results_.totals.programs == 0 && !results_.target.built_in && outcome.cycles != 0 &&
                               failure.kind != Failure::Kind::crash && failure.kind != Failure::Kind::assertion;
  if (Model* model = simulator_->model(); may_be_miswired && options_.simulator.diagnoses && model != nullptr) {
    diagnose(results_.target, *model);
  }
  is_examining_ = true;
  const Finding* finding = triage_.add(job, failure, results_.totals.cycles);
  if (finding != nullptr && options_.folder != nullptr)
    write_finding(*options_.folder, *finding, results_.target, loader_);
}

}  // namespace rvscout
