#include "campaign/campaign.hpp"

#include "campaign/finding_folder.hpp"
#include "coverage/baseline.hpp"
#include "probe/diagnosis.hpp"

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
  for (const std::string& path : options_.baselines) tally_.add_baseline(read_baseline(path, tally_.points()));
}

std::unique_ptr<Queue> Campaign::open(u64 most_workers) {
  return open_queue(target_, *simulator_, options_.simulator, loader_, options_.cluster,
                    std::min<u64>(options_.jobs, most_workers));
}

bool Campaign::spent() const {
  const Budget& budget = options_.budget;
  return (budget.programs && totals_.programs >= *budget.programs) ||
         (budget.cycles && totals_.cycles >= *budget.cycles) ||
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

void Campaign::search(const Search& search, const Stored* earlier, const Listener& listener) {
  bool goes_on = true;
  if (earlier != nullptr) {
    const std::vector<Job> jobs = earlier->jobs(loader_);
    unsuited_ = earlier->programs.size() - jobs.size();
    goes_on = check(jobs, listener);
  }
  // A run that goes on from another must not repeat it, even with the same seed.
  const u64 seed = earlier != nullptr ? Rng::stream(search.seed, earlier->cycles).next() : search.seed;
  strategy_ = make_strategy(search.strategy, {target_.profile, loader_.drafter(), tally_, search.program_cycles}, seed);
  if (earlier != nullptr && earlier->strategy == search.strategy) strategy_->load(earlier->model);
  if (!goes_on) return;

  const u64 most = options_.budget.programs.value_or(~u64{0});
  const auto queue = open(std::min<u64>(search.window, most));
  Rng steering = Rng::stream(seed, 1);
  while (!spent() && !(options_.budget.is_open() && has_run_dry())) {
    while (queue->in_flight() < search.window && totals_.programs + queue->in_flight() < most) {
      Draft draft = strategy_->propose();
      triage_.steer(draft, steering);
      queue->submit(std::move(draft));
    }
    auto [job, outcome] = queue->take();
    if (search.whole_programs) merge_packets(outcome);
    count(job, outcome);
    strategy_->observe(std::get<Draft>(job), outcome);
    if (!listener(job, outcome)) break;
  }
}

bool Campaign::check(const std::vector<Job>& jobs, const Listener& listener) {
  const auto queue = open(jobs.size());
  for (auto next = jobs.begin(); !spent() && (next != jobs.end() || queue->in_flight() != 0);) {
    while (next != jobs.end() && queue->in_flight() < std::size_t{16} * options_.jobs) queue->submit(*next++);
    const auto [job, outcome] = queue->take();
    count(job, outcome);
    if (!listener(job, outcome)) return false;
  }
  return !spent();
}

void Campaign::count(const Job& job, const Outcome& outcome) {
  // A built-in target is known to be right, and so is an RTL assertion. Probing runs in this
  // process, so a model that has crashed or stuck is left alone.
  const bool may_be_miswired = outcome.failure && outcome.cycles != 0 &&
                               outcome.failure->kind != Failure::Kind::crash &&
                               outcome.failure->kind != Failure::Kind::assertion;
  Model* model = simulator_->model();
  if (may_be_miswired && totals_.programs == 0 && !target_.built_in && options_.diagnoses && model != nullptr) {
    diagnose(target_, *model);
  }
  if (const Finding* finding = outcome.failure ? triage_.add(job, *outcome.failure, totals_.cycles) : nullptr) {
    write_finding(options_.out / finding->dir, *finding, target_, loader_);
  }
  u32 fresh = 0;
  for (const PacketOutcome& packet : outcome.packets) fresh += tally_.add(packet.hits);
  tally_.add_exact(outcome.counts);
  unchecked_ += outcome.unchecked;
  totals_ = {totals_.programs + 1,
             totals_.cycles + outcome.cycles,
             totals_.instructions + outcome.instructions,
             std::chrono::duration<double>(std::chrono::steady_clock::now() - began_).count(),
             tally_.code().covered,
             tally_.functional().covered};
  if (fresh == 0) return;
  curve_.push_back(totals_);
  corpus_.add(job, outcome);
}

Suite Campaign::distil(const Stored& run, const std::function<void(std::size_t, std::size_t)>& progress) {
  return rvscout::distil(run.jobs(loader_), tally_, *simulator_, loader_, progress);
}

Stored Campaign::stored(const Search& search) {
  Stored result{target_.named, search.strategy, totals_.cycles, totals_.code + totals_.functional - tally_.baseline(),
                strategy_->save()};
  for (const Corpus::Entry& entry : corpus_.reduce()) result.keep(entry.job, loader_, target_.profile.isa);
  return result;
}

}  // namespace rvscout
