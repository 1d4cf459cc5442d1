// A campaign's whole state, on its way to the store and back.
#include <fmt/core.h>

#include <cereal/types/map.hpp>
#include <cereal/types/set.hpp>

#include "jobs/message.hpp"
#include "run/findings/finding_folder.hpp"
#include "run/loop/campaign.hpp"

namespace rvscout {

template <class Archive>
void serialize(Archive& archive, Signature& signature) {
  archive(signature.symptom, signature.ops, signature.corners[0], signature.corners[1], signature.kinds,
          signature.interrupt, signature.tells_kinds_apart);
}

template <class Archive>
void serialize(Archive& archive, Finding& finding) {
  std::string dir = finding.dir;
  archive(finding.job, finding.failure, finding.original, finding.signature, dir, finding.count, finding.instructions,
          finding.first_cycle, finding.shrink_seconds, finding.pressure);
  finding.dir = dir;
}

namespace {

// The pieces, each followed by a number.
constexpr std::string_view kHead = "head";  // of the checkpoint
constexpr std::string_view kStrategy = "strategy";
constexpr std::string_view kPending = "pending";  // of the program
constexpr std::string_view kEntry = "entry";      // of the corpus's entry

std::string name_of(std::string_view piece, u64 number) { return fmt::format("{} {}", piece, number); }

}  // namespace

template <class Archive>
void Campaign::serialize(Archive& archive) {
  archive(tally_, triage_, insights_, totals_, curve_, unchecked_, unsuited_, seed_, inherited_, snapshots_, examining_,
          stalled_, longest_wait_, cereal::binary_data(&steering_, sizeof steering_));
}

std::string Campaign::rtl_identity() const {
  return fmt::format("{} {}", simulator().identity, tally_.points().size());
}

Snapshot Campaign::snapshot() {
  Snapshot result{{target_.named, search_.strategy, totals_.cycles,
                   tally_.code().covered + tally_.functional().covered - tally_.baseline(),
                   strategy_ ? strategy_->save() : inherited_},
                  {target_.digest, rtl_identity()}};
  result.stored.identify(loader_);
  for (const Corpus::Entry* entry : corpus_.cover()) {
    result.programs.emplace_back(entry->id,
                                 [this, entry] { return Stored::Kept::of(entry->job, loader_, target_.profile.isa); });
  }
  std::vector<u64> ids;
  for (const Corpus::Entry& entry : corpus_.entries()) {
    ids.push_back(entry.id);
    result.pieces[name_of(kEntry, entry.id)] = [&entry] { return to_bytes(entry.job, entry.hits.words, entry.cycles); };
  }
  for (std::size_t i = 0; i < pending_.size(); ++i) {
    result.pieces[name_of(kPending, totals_.programs + i)] = [this, i] { return to_bytes(pending_[i]); };
  }
  result.pieces[name_of(kHead, ++snapshots_)] = [this, ids] {
    return to_bytes(*this, ids, corpus_.reduced_to(), pending_.size(), strategy_ != nullptr);
  };
  if (strategy_) result.pieces[name_of(kStrategy, snapshots_)] = [this] { return strategy_->state(); };
  return result;
}

void Campaign::restore(const Search& search, Checkpoint checkpoint) {
  if (checkpoint.rtl != rtl_identity()) refuse_to_resume(folder().path(), "the RTL or its simulator has changed");
  const auto take = [&](const std::string& start) {
    const auto found = checkpoint.pieces.lower_bound(start);
    if (found == checkpoint.pieces.end() || (found->first != start && !found->first.starts_with(start + " "))) {
      refuse_to_resume(folder().path(), "its checkpoint is damaged");
    }
    return std::move(found->second);
  };
  search_ = search;
  std::vector<u64> ids;
  std::size_t reduced_to = 0;
  std::size_t pending = 0;
  bool has_strategy = false;
  from_bytes(take(std::string(kHead)), *this, ids, reduced_to, pending, has_strategy);
  std::vector<Corpus::Entry> entries;
  for (const u64 id : ids) {
    Corpus::Entry& entry = entries.emplace_back(Corpus::Entry{.id = id});
    from_bytes(take(name_of(kEntry, id)), entry.job, entry.hits.words, entry.cycles);
  }
  corpus_.restore(std::move(entries), reduced_to);
  for (u64 i = 0; i < pending; ++i) from_bytes(take(name_of(kPending, totals_.programs + i)), pending_.emplace_back());
  if (has_strategy) {
    strategy_ = new_strategy();
    strategy_->restore(take(name_of(kStrategy, snapshots_)));
  }
  resumed_at_cycle_ = totals_.cycles;
  seconds_before_ = totals_.seconds;

  // The folder may be ahead of the checkpoint.
  for (const Finding& finding : findings()) write_finding(folder(), finding, target_, loader_);
  for (std::size_t later = findings().size(); fs::exists(folder().path() / Triage::dir_of(later)); ++later) {
    folder().remove(folder().path() / Triage::dir_of(later));
  }
}

}  // namespace rvscout
