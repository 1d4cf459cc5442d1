#include "run/loop/campaign.hpp"

#include <fmt/core.h>

#include "coverage/formats/baseline.hpp"
#include "design/attach/diagnosis.hpp"
#include "run/findings/finding_folder.hpp"

namespace rvscout {
namespace {

// What a simulator that reports only at the end would give.
void merge_packets(Outcome& outcome) {
  PacketOutcome whole{outcome.cycles};
  for (const PacketOutcome& packet : outcome.packets) {
    whole.hits.words.resize(std::max(whole.hits.words.size(), packet.hits.words.size()));
    whole.hits.add(packet.hits);
  }
  outcome.packets = {std::move(whole)};
}

}  // namespace

Campaign::Campaign(const Target& target, Options options)
    : target_(target),
      options_(std::move(options)),
      loader_(target),
      simulator_(Simulator::make(target, options_.simulator)),
      tally_(simulator_->points(), apply_scope(target.scope, simulator_->points(), target.rtl.top, simulator().root)) {
  unchecked_.waived.resize(target.profile.waivers.size());
  if (options_.resumes) return;
  for (const std::string& path : options_.baselines) tally_.add_baseline(read_baseline(path, tally_.points()));
}

std::unique_ptr<Queue> Campaign::open(u64 most_workers) {
  return open_queue(target_, *simulator_, options_.simulator, loader_, options_.cluster,
                    std::min<u64>({options_.jobs, most_workers, programs_left()}));
}

u64 Campaign::programs_left() const {
  const u64 most = options_.budget.programs.value_or(~u64{0});
  return std::max<u64>(most - std::min(most, totals_.programs), examining_ ? 1 : 0);
}

bool Campaign::spent() const {
  const Budget& budget = options_.budget;
  if (examining_) return false;
  return programs_left() == 0 || (budget.cycles && totals_.cycles >= *budget.cycles) ||
         (budget.seconds && totals_.seconds >= *budget.seconds) || (budget.until_finding && !findings().empty());
}

u64 Campaign::late_points() const {
  const auto half = std::ranges::upper_bound(curve_, totals_.cycles / 2, {}, &Totals::cycles);
  const u64 by_then = half == curve_.begin() ? tally_.baseline() : half[-1].code + half[-1].functional;
  return totals_.code + totals_.functional - by_then;
}

bool Campaign::has_run_dry() const {
  constexpr u64 kFewestPrograms = 2000;
  constexpr u64 kPointsForEachLate = 1000;
  const auto is_late = [&](const Finding& finding) { return finding.first_cycle > totals_.cycles / 2; };
  return totals_.programs >= kFewestPrograms &&
         late_points() * kPointsForEachLate <= totals_.code + totals_.functional &&
         std::ranges::none_of(findings(), is_late);
}

void Campaign::start(const Search& search, const Stored* earlier) {
  search_ = search;
  // A run that goes on from another must not repeat it, even with the same seed.
  seed_ = earlier != nullptr ? Rng::stream(search.seed, earlier->cycles).next() : search.seed;
  steering_ = Rng::stream(seed_, 1);
  if (earlier == nullptr) return;
  for (Job& job : earlier->jobs(loader_)) pending_.push_back(std::move(job));
  unsuited_ = earlier->programs.size() - pending_.size();
  if (earlier->strategy == search.strategy) inherited_ = earlier->model;
}

std::unique_ptr<Strategy> Campaign::new_strategy() const {
  return make_strategy(search_.strategy, {target_.profile, loader_.drafter(), tally_, search_.program_cycles}, seed_);
}

void Campaign::search(const Listener& listener) {
  propose_and_run(listener);
  complete_ = (!stopped_ || overdue_) && !stalled_;
}

// The strategy never hears of the budget: it fills the window to the end, though the last of its
// programs are not sent. So a run that has ended is the beginning of any longer one.
void Campaign::propose_and_run(const Listener& listener) {
  if (!strategy_) {
    run_pending(listener);
    if (!pending_.empty() || stopped_) return;
    strategy_ = new_strategy();
    if (!inherited_.empty()) strategy_->load(std::exchange(inherited_, {}));
  }
  const auto goes_on = [&] {
    return !stopped_ && !spent() && !(options_.budget.is_open() && has_run_dry() && !examining_);
  };
  if (!goes_on()) return;
  const auto queue = open(search_.window);
  while (goes_on()) {
    for (send(*queue, search_.window); pending_.size() < search_.window; send(*queue, search_.window)) {
      Draft draft = strategy_->propose();
      triage_.steer(draft, steering_);
      pending_.emplace_back(std::move(draft));
    }
    receive(*queue, listener);
  }
}

void Campaign::check(const std::vector<Job>& jobs, const Listener& listener) {
  pending_.assign(jobs.begin(), jobs.end());
  run_pending(listener);
  complete_ = pending_.empty();
}

void Campaign::run_pending(const Listener& listener) {
  if (pending_.empty() || spent()) return;
  const auto queue = open(pending_.size());
  while (!pending_.empty() && !stopped_ && !spent()) {
    send(*queue, std::size_t{16} * options_.jobs * options_.cluster.batch);
    receive(*queue, listener);
  }
}

void Campaign::send(Queue& queue, std::size_t room) {
  while (queue.in_flight() < std::min<u64>({pending_.size(), room, programs_left()})) {
    queue.submit(pending_[queue.in_flight()]);
  }
}

void Campaign::receive(Queue& queue, const Listener& listener) {
  read_clock();
  const Wait wait{&queue, totals_.seconds};
  wait_ = wait;
  const bool is_ready = await(queue, pause_);
  wait_.reset();
  if (!is_ready) return;
  longest_wait_ = std::max(longest_wait_, totals_.seconds - wait.since);
  stalled_ = false;
  auto [job, outcome] = queue.take();
  if (outcome.cut_short) {
    totals_.cycles += outcome.cycles;
    stopped_ = true;
    return;
  }
  if (strategy_ && search_.whole_programs) merge_packets(outcome);
  count(job, outcome);
  pending_.pop_front();
  if (strategy_) {
    const Draft& draft = std::get<Draft>(job);
    strategy_->observe(draft, outcome);
    insights_.add(draft, strategy_->take_predictions(), totals_.programs, totals_.cycles);
  }
  listener(job, outcome);
}

void Campaign::read_clock() {
  totals_.seconds = seconds_before_ + std::chrono::duration<double>(std::chrono::steady_clock::now() - began_).count();
}

// A program or a shrinking that is under way when the time is up gets a moment more to finish.
void Campaign::check_deadline() {
  constexpr double kGraceSeconds = 1;
  // A wait is suspect if it is this many times the longest before it, and this fraction of the run.
  constexpr double kSuspect = 10;
  const std::optional<double>& budget = options_.budget.seconds;
  overdue_ = budget && totals_.seconds >= *budget + kGraceSeconds && !(examining_ && wait_);
  if (!overdue_ || !wait_) return;
  const double waited = totals_.seconds - wait_->since;
  overdue_ = waited >= kGraceSeconds && !wait_->queue->is_ready(0);
  stalled_ = overdue_ && (stalled_ || waited > std::max(kSuspect * longest_wait_, totals_.seconds / kSuspect));
}

bool Campaign::pause() {
  if (stopped_) return false;
  read_clock();
  check_deadline();
  stopped_ = (listening_ && !listening_()) || overdue_;
  return !stopped_;
}

void Campaign::count(const Job& job, const Outcome& outcome) {
  // A built-in target is known to be right, and so is an RTL assertion. Probing runs in this
  // process, so a model that has crashed or stuck is left alone.
  const bool may_be_miswired = outcome.failure && outcome.cycles != 0 &&
                               outcome.failure->kind != Failure::Kind::crash &&
                               outcome.failure->kind != Failure::Kind::assertion;
  Model* model = simulator_->model();
  if (may_be_miswired && totals_.programs == 0 && !target_.built_in && options_.simulator.diagnoses &&
      model != nullptr) {
    diagnose(target_, *model);
  }
  examining_ = true;
  const Finding* finding = outcome.failure ? triage_.add(job, *outcome.failure, totals_.cycles) : nullptr;
  examining_ = false;
  if (finding != nullptr && options_.folder != nullptr) write_finding(folder(), *finding, target_, loader_);
  u32 fresh = 0;
  for (const PacketOutcome& packet : outcome.packets) fresh += tally_.add(packet.hits);
  tally_.add_exact(outcome.counts);
  unchecked_ += outcome.unchecked;
  if (fresh != 0) corpus_.add(job, outcome, totals_.programs);
  ++totals_.programs;
  totals_.cycles += outcome.cycles;
  totals_.instructions += outcome.instructions;
  totals_.code = tally_.code().covered;
  totals_.functional = tally_.functional().covered;
  read_clock();
  if (fresh != 0) curve_.push_back(totals_);
}

Suite Campaign::distil(const Stored& run, const std::function<void(std::size_t, std::size_t)>& progress) {
  return rvscout::distil(run.jobs(loader_), target_, tally_, *simulator_, options_.jobs, progress);
}

Witnesses Campaign::witnesses() const {
  Witnesses result{.of_point = std::vector<u32>(tally_.points().size(), Witnesses::kNone)};
  HitSet witnessed(tally_.points().size());
  for (const Corpus::Entry* entry : corpus_.cover()) {
    const std::size_t rank = result.programs.size();
    entry->hits.for_each_outside(witnessed, [&](std::size_t point) { result.of_point[point] = rank; });
    witnessed.add(entry->hits);
    const std::string* path = std::get_if<std::string>(&entry->job);
    result.programs.push_back(
        {path != nullptr ? *path : fmt::format("{}/program_{:05}.elf", Witnesses::kFolder, rank), &entry->job});
  }
  return result;
}

}  // namespace rvscout
