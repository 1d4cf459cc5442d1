#include "run/loop/kept_programs.hpp"

#include <fmt/core.h>
#include <queue>

namespace rvscout {

KeptPrograms::KeptPrograms(const Tally& tally)
    : point_count_(tally.points().size()), code_(point_count_), counted_(code_) {
  for (std::size_t point = 0; point < tally.points().size(); ++point) {
    if (!tally.counted(point)) continue;
    counted_.add(point);
    if (!tally.points()[point].is_functional()) code_.add(point);
  }
}

HitSet KeptPrograms::hits_of(const Outcome& outcome) const {
  HitSet hits = counted_;
  hits.clear();
  for (const PacketOutcome& packet : outcome.packets) hits.add(packet.hits);
  return hits & counted_;
}

void KeptPrograms::add(Job job, const Outcome& outcome, u64 id) {
  constexpr std::size_t kSlack = 2048;
  entries_.push_back({std::move(job), hits_of(outcome), outcome.cycles, id});
  if (entries_.size() > 2 * reduced_to_ + kSlack) reduce();
}

// The greedy cover. A program's gain only falls, so it is counted again only when it comes first.
std::vector<const KeptPrograms::Entry*> KeptPrograms::cover() const {
  std::vector<const Entry*> kept;
  std::vector<bool> taken(entries_.size());
  HitSet holes = code_;
  for (const bool code_only : {true, false}) {
    if (!code_only) holes = counted_;
    for (const Entry* entry : kept) holes = holes - entry->hits;
    const auto gain = [&](std::size_t i) {
      return static_cast<double>((entries_[i].hits & holes).count()) / static_cast<double>(entries_[i].cycles + 1);
    };
    std::priority_queue<std::pair<double, std::size_t>> queue;
    for (std::size_t i = 0; i < entries_.size(); ++i) {
      if (!taken[i]) queue.emplace(gain(i), i);
    }
    while (!queue.empty() && queue.top().first > 0) {
      const auto [before, best] = queue.top();
      queue.pop();
      if (const double now = gain(best); now < before) {
        queue.emplace(now, best);
        continue;
      }
      holes = holes - entries_[best].hits;
      taken[best] = true;
      kept.push_back(&entries_[best]);
    }
  }
  return kept;
}

KeptListing KeptPrograms::listing() const {
  KeptListing listing{.first_to_hit = std::vector<u32>(point_count_, KeptListing::kNone)};
  HitSet already_hit(point_count_);
  for (const Entry* entry : cover()) {
    const std::size_t rank = listing.files.size();
    entry->hits.for_each_outside(already_hit, [&](std::size_t point) { listing.first_to_hit[point] = rank; });
    already_hit.add(entry->hits);
    const std::string* path = std::get_if<std::string>(&entry->job);
    listing.files.push_back(
        {path != nullptr ? *path : fmt::format("{}/program_{:05}.elf", kFolder, rank), &entry->job});
  }
  return listing;
}

std::vector<KeptPrograms::Entry>& KeptPrograms::reduce() {
  std::vector<Entry> kept;
  for (const Entry* entry : cover()) kept.push_back(std::move(entries_[entry - entries_.data()]));
  reduced_to_ = kept.size();
  return entries_ = std::move(kept);
}

void KeptPrograms::restore(std::vector<Entry> entries, std::size_t reduced_to) {
  entries_ = std::move(entries);
  reduced_to_ = reduced_to;
}

}  // namespace rvscout
