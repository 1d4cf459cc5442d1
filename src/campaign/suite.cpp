#include "campaign/suite.hpp"

#include "campaign/shrinker.hpp"

namespace rvscout {
namespace {

class Distiller {
 public:
  Distiller(const Tally& tally, Simulator& simulator, JobLoader& loader)
      : loader_(loader), pool_(simulator, loader, 1), corpus_(tally), holders_(tally.points().size()) {}

  Suite distil(const std::vector<Job>& jobs, const std::function<void(std::size_t, std::size_t)>& progress) {
    constexpr std::size_t kPasses = 2;
    for (const Job& job : jobs) corpus_.add(job, run(job));
    std::vector<Entry> entries = std::move(corpus_.reduce());
    for (const Entry& entry : entries) hold(entry, 1);
    for (std::size_t done = 0; done < kPasses * entries.size(); ++done) {
      progress(done, kPasses * entries.size());
      cut(entries[entries.size() - 1 - done % entries.size()]);
    }
    std::erase_if(entries, [](const Entry& entry) { return entry.hits.words.empty(); });
    join(entries);
    Suite suite{.covered = static_cast<u64>(std::ranges::count_if(holders_, [](u32 count) { return count != 0; }))};
    for (Entry& entry : entries) {
      suite.cycles += entry.cycles;
      suite.jobs.push_back(std::move(entry.job));
    }
    return suite;
  }

 private:
  using Entry = Corpus::Entry;

  Outcome run(const Job& job) {
    pool_.submit(job);
    return pool_.take().second;
  }

  void hold(const Entry& entry, int change) {
    entry.hits.for_each([&](std::size_t point) { holders_[point] += change; });
  }

  // The entry's points that no program holds, once it has let go of them.
  [[nodiscard]] HitSet orphans(const Entry& entry) const {
    HitSet points(holders_.size());
    entry.hits.for_each([&](std::size_t point) {
      if (holders_[point] == 0) points.add(point);
    });
    return points;
  }

  // Makes the draft the entry's if it passes, hits what is needed and takes no longer.
  bool replace(Entry& entry, const Draft& draft, const HitSet& needed, u64 most_cycles) {
    const Outcome outcome = run(draft);
    spent_ += outcome.cycles;
    HitSet hits = corpus_.hits_of(outcome);
    if (outcome.failure || outcome.cycles > most_cycles || (needed - hits).count() != 0) return false;
    entry = {draft, std::move(hits), outcome.cycles};
    return true;
  }

  void cut(Entry& entry) {
    constexpr u64 kEffort = 30;  // times the program's own cycles
    hold(entry, -1);
    const HitSet needed = orphans(entry);
    if (needed.count() == 0) entry = {};
    if (const Draft* draft = std::get_if<Draft>(&entry.job); draft != nullptr && !draft->packets.empty()) {
      const u64 limit = spent_ + kEffort * entry.cycles;
      Shrinker shrinker(
          *draft, loader_.generator(),
          [&](const Draft& candidate) { return replace(entry, candidate, needed, entry.cycles); },
          [&] { return spent_ >= limit; });
      shrinker.cut();
      shrinker.calm();
    }
    hold(entry, 1);
  }

  // Each program pays for its start and its end, so short ones are tried one after the other.
  void join(std::vector<Entry>& entries) {
    constexpr u64 kShort = 1500;
    constexpr std::size_t kTries = 8;
    const auto joinable = [](const Entry& entry) {
      return entry.cycles < kShort && std::holds_alternative<Draft>(entry.job);
    };
    for (std::size_t last = entries.size(); last-- > 0;) {
      std::size_t tries = 0;
      for (std::size_t i = last; i-- > 0 && tries < kTries && joinable(entries[last]);) {
        if (!joinable(entries[i])) continue;
        ++tries;
        if (!append(entries[i], entries[last])) continue;
        entries.erase(entries.begin() + last);
        break;
      }
    }
  }

  bool append(Entry& first, Entry& second) {
    hold(first, -1);
    hold(second, -1);
    HitSet needed = orphans(first);
    needed.add(orphans(second));
    const Draft a = std::get<Draft>(first.job);
    const Draft& b = std::get<Draft>(second.job);
    const u64 cycles = first.cycles + second.cycles;
    const bool joined =
        replace(first, a.followed_by(b), needed, cycles) || replace(first, b.followed_by(a), needed, cycles);
    hold(first, 1);
    if (!joined) hold(second, 1);
    return joined;
  }

  JobLoader& loader_;
  Pool pool_;
  Corpus corpus_;
  std::vector<u32> holders_;  // by point: the programs that hit it
  u64 spent_ = 0;
};

}  // namespace

Suite distil(const std::vector<Job>& jobs, const Tally& tally, Simulator& simulator, JobLoader& loader,
             const std::function<void(std::size_t, std::size_t)>& progress) {
  return Distiller(tally, simulator, loader).distil(jobs, progress);
}

}  // namespace rvscout
