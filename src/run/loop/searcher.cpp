#include "run/loop/searcher.hpp"

namespace rvscout {
namespace {

// What a simulator that reports only at the end would give.
Outcome with_one_packet(Outcome outcome) {
  PacketOutcome whole{outcome.cycles};
  for (const PacketOutcome& packet : outcome.packets) {
    whole.hits.words.resize(std::max(whole.hits.words.size(), packet.hits.words.size()));
    whole.hits.add(packet.hits);
  }
  outcome.packets = {std::move(whole)};
  return outcome;
}

// Gives each outcome of a queue as one packet.
class WholePrograms final : public Queue {
 public:
  explicit WholePrograms(std::unique_ptr<Queue> queue) : queue_(std::move(queue)) {}

  void submit(Job job) override { queue_->submit(std::move(job)); }
  bool is_ready(int milliseconds) override { return queue_->is_ready(milliseconds); }
  [[nodiscard]] std::size_t in_flight() const override { return queue_->in_flight(); }
  std::pair<Job, Outcome> take() override {
    auto [job, outcome] = queue_->take();
    return {std::move(job), with_one_packet(std::move(outcome))};
  }

 private:
  std::unique_ptr<Queue> queue_;
};

}  // namespace

Searcher::Searcher(RunLoop& loop, Search search) : loop_(loop), search_(std::move(search)) {}

void Searcher::start_from(const Stored& earlier) {
  // A run that goes on from another must not repeat it, even with the same seed.
  seed_ = Rng::stream(search_.seed, earlier.cycles).next();
  steering_ = Rng::stream(seed_, 1);
  for (Job& job : earlier.jobs(loop_.loader())) loop_.pending_.push_back(std::move(job));
  results_.unsuited_programs = earlier.programs.size() - loop_.pending_.size();
  if (earlier.strategy == search_.strategy) inherited_ = earlier.model_for(results_.target.profile);
}

void Searcher::make_strategy() {
  strategy_ = rvscout::make_strategy(
      search_.strategy, {results_.target.profile, loop_.loader().drafter(), results_.tally, search_.program_cycles},
      seed_);
}

void Searcher::run(const RunLoop::Listener& listener) {
  const RunLoop::Listener tell = [&](const Job& job, const Outcome& outcome) {
    if (strategy_) learn(std::get<Draft>(job), outcome);
    if (listener) listener(job, outcome);
  };
  const Timekeeper& time = loop_.timekeeper();
  if (!strategy_) loop_.run_pending(tell);
  if (!strategy_ && loop_.pending_.empty() && !time.has_stopped()) {
    make_strategy();
    if (!inherited_.empty()) strategy_->load(std::exchange(inherited_, {}));
  }
  if (strategy_) propose_and_run(tell);
  results_.is_complete = (!time.has_stopped() || time.is_overdue()) && !time.has_stalled();
}

// The strategy never hears of the budget: it fills the window to the end, though the last of its
// programs are not sent. So a run that has ended is the beginning of any longer one.
void Searcher::propose_and_run(const RunLoop::Listener& listener) {
  const auto goes_on = [&] {
    return loop_.goes_on() && (loop_.is_examining_ || !results_.options.budget.is_open() || !results_.has_run_dry());
  };
  if (!goes_on()) return;
  std::unique_ptr<Queue> queue = loop_.open_queue(search_.window);
  if (search_.whole_programs) queue = std::make_unique<WholePrograms>(std::move(queue));
  while (goes_on()) {
    loop_.send(*queue, search_.window);
    while (loop_.pending_.size() < search_.window) {
      Draft draft = strategy_->propose();
      loop_.triage_.steer(draft, steering_);
      loop_.pending_.emplace_back(std::move(draft));
      loop_.send(*queue, search_.window);
    }
    loop_.receive(*queue, listener);
  }
}

void Searcher::learn(const Draft& draft, const Outcome& outcome) {
  strategy_->observe(draft, outcome);
  results_.insights.add(draft, strategy_->take_predictions(), results_.totals.programs, results_.totals.cycles);
}

}  // namespace rvscout
