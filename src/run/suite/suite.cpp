#include "run/suite/suite.hpp"

#include "base/parallel.hpp"
#include "run/findings/shrinker.hpp"

namespace rvscout {
namespace {

using Entry = KeptPrograms::Entry;

// Makes one program at a time shorter, on a worker of its own.
class Cutter {
 public:
  Cutter(const Target& target, Simulator& simulator, const KeptPrograms& kept)
      : loader_(target), pool_(simulator, loader_, 1), kept_(kept) {}

  // Makes the draft the entry's if it passes, hits what is needed and takes no longer.
  bool replace(Entry& entry, const Draft& draft, const HitSet& needed, u64 most_cycles) {
    pool_.submit(draft);
    const Outcome outcome = pool_.take().second;
    spent_ += outcome.cycles;
    HitSet hits = kept_.hits_of(outcome);
    if (outcome.failure || outcome.cycles > most_cycles || (needed - hits).count() != 0) return false;
    entry = {draft, std::move(hits), outcome.cycles};
    return true;
  }

  void cut(Entry& entry, const HitSet& needed) {
    constexpr u64 kEffort = 30;  // times the program's own cycles
    const Draft* draft = std::get_if<Draft>(&entry.job);
    if (draft == nullptr || draft->packets.empty()) return;
    const u64 limit = spent_ + kEffort * entry.cycles;
    Shrinker shrinker(
        *draft, loader_.generator(),
        [&](const Draft& candidate) { return replace(entry, candidate, needed, entry.cycles); },
        [&] { return spent_ >= limit; });
    shrinker.cut();
    shrinker.calm();
  }

 private:
  JobLoader loader_;
  Pool pool_;
  const KeptPrograms& kept_;
  u64 spent_ = 0;
};

class Distiller {
 public:
  Distiller(const Target& target, const Tally& tally, Simulator& simulator, unsigned workers)
      : target_(target), simulator_(simulator), workers_(workers), kept_(tally), holders_(tally.points().size()) {}

  Suite distil(const std::vector<Job>& jobs, const std::function<void(std::size_t, std::size_t)>& progress) {
    std::vector<Entry> entries = pick(jobs);
    for (const Entry& entry : entries) hold(entry, 1);
    // Cutting takes thousands of runs, which only short ones on the built-in simulator can afford.
    if (!simulator_.facts().shrink_runs) {
      cut_all(entries, progress);
      std::erase_if(entries, [](const Entry& entry) { return entry.hits.words.empty(); });
      join(entries);
    }
    Suite suite{.covered = static_cast<u64>(std::ranges::count_if(holders_, [](u32 count) { return count != 0; }))};
    for (Entry& entry : entries) {
      suite.cycles += entry.cycles;
      suite.jobs.push_back(std::move(entry.job));
    }
    return suite;
  }

 private:
  // Programs that are cut side by side. It does not follow the workers, so that the suite does not.
  static constexpr std::size_t kGroup = 32;

  std::vector<Entry> pick(const std::vector<Job>& jobs) {
    JobLoader loader(target_);
    Pool pool(simulator_, loader, std::min<std::size_t>(workers_, jobs.size()));
    for (auto next = jobs.begin(); next != jobs.end() || pool.in_flight() != 0;) {
      while (next != jobs.end() && pool.in_flight() < 4 * workers_) pool.submit(*next++);
      auto [job, outcome] = pool.take();
      kept_.add(std::move(job), outcome);
    }
    return std::move(kept_.reduce());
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

  void cut_all(std::vector<Entry>& entries, const std::function<void(std::size_t, std::size_t)>& progress) {
    constexpr std::size_t kPasses = 2;
    for (std::size_t pass = 0; pass < kPasses; ++pass) {
      for (std::size_t done = 0; done < entries.size(); done += kGroup) {
        progress(pass * entries.size() + done, kPasses * entries.size());
        cut_group(std::span(entries).first(entries.size() - done).last(std::min(kGroup, entries.size() - done)));
      }
    }
  }

  // Each point that only the group holds becomes the duty of its first holder, so that the cuts are independent.
  void cut_group(std::span<Entry> group) {
    std::vector<HitSet> duties(group.size());
    for (std::size_t i = group.size(); i-- > 0;) {
      hold(group[i], -1);
      duties[i] = orphans(group[i]);
      if (duties[i].count() == 0) group[i] = {};
    }
    // A worker dies with the thread that started it, so all start here.
    std::deque<Cutter> cutters;
    while (cutters.size() < std::min<std::size_t>(workers_, group.size()))
      cutters.emplace_back(target_, simulator_, kept_);
    std::atomic<std::size_t> next_cutter = 0;
    std::atomic<std::size_t> next = 0;
    on_threads(cutters.size(), [&] {
      Cutter& cutter = cutters[next_cutter++];
      for (std::size_t i = next++; i < group.size(); i = next++) cutter.cut(group[i], duties[i]);
    });
    for (const Entry& entry : group) hold(entry, 1);
  }

  // Each program pays for its start and its end, so short ones are tried one after the other.
  void join(std::vector<Entry>& entries) {
    constexpr u64 kShort = 1500;
    constexpr std::size_t kTries = 8;
    Cutter cutter(target_, simulator_, kept_);
    const auto joinable = [](const Entry& entry) {
      return entry.cycles < kShort && std::holds_alternative<Draft>(entry.job);
    };
    for (std::size_t last = entries.size(); last-- > 0;) {
      std::size_t tries = 0;
      for (std::size_t i = last; i-- > 0 && tries < kTries && joinable(entries[last]);) {
        if (!joinable(entries[i])) continue;
        ++tries;
        if (!append(cutter, entries[i], entries[last])) continue;
        entries.erase(entries.begin() + last);
        break;
      }
    }
  }

  bool append(Cutter& cutter, Entry& first, Entry& second) {
    hold(first, -1);
    hold(second, -1);
    HitSet needed = orphans(first);
    needed.add(orphans(second));
    const Draft a = std::get<Draft>(first.job);
    const Draft& b = std::get<Draft>(second.job);
    const u64 cycles = first.cycles + second.cycles;
    const bool joined = cutter.replace(first, a.followed_by(b), needed, cycles) ||
                        cutter.replace(first, b.followed_by(a), needed, cycles);
    hold(first, 1);
    if (!joined) hold(second, 1);
    return joined;
  }

  const Target& target_;
  Simulator& simulator_;
  unsigned workers_;
  KeptPrograms kept_;
  std::vector<u32> holders_;  // by point: the programs that hit it
};

}  // namespace

Suite distil(const std::vector<Job>& jobs, const Target& target, const Tally& tally, Simulator& simulator,
             unsigned workers, const std::function<void(std::size_t, std::size_t)>& progress) {
  return Distiller(target, tally, simulator, workers).distil(jobs, progress);
}

}  // namespace rvscout
