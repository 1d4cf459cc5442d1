// A search's whole state, on its way to the store and back.
#include <fmt/core.h>

#include <cereal/types/map.hpp>
#include <cereal/types/set.hpp>

#include "jobs/message.hpp"
#include "run/findings/finding_folder.hpp"
#include "run/loop/searcher.hpp"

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
constexpr std::string_view kEntry = "entry";      // of a kept program

std::string name_of(std::string_view piece, u64 number) { return fmt::format("{} {}", piece, number); }

}  // namespace

template <class Archive>
void Searcher::serialize(Archive& archive) {
  archive(results_.tally, loop_.triage_, results_.insights, results_.totals, results_.curve, results_.unchecked,
          results_.unsuited_programs, seed_, inherited_, snapshots_, loop_.is_examining_, loop_.timekeeper_,
          cereal::binary_data(&steering_, sizeof steering_));
}

std::string Searcher::rtl_identity() const {
  return fmt::format("{} {}", results_.simulator.identity, results_.tally.points().size());
}

Snapshot Searcher::snapshot() {
  Snapshot result{{results_.target.named, search_.strategy, results_.totals.cycles,
                   results_.tally.code().covered + results_.tally.functional().covered - results_.tally.baseline(),
                   strategy_ ? strategy_->save() : inherited_},
                  {results_.target.digest, rtl_identity()}};
  result.stored.identify(loop_.loader_);
  for (const KeptPrograms::Entry* entry : results_.kept.cover()) {
    result.programs.emplace_back(
        entry->id, [this, entry] { return StoredProgram::of(entry->job, loop_.loader_, results_.target.profile.isa); });
  }
  std::vector<u64> ids;
  for (const KeptPrograms::Entry& entry : results_.kept.entries()) {
    ids.push_back(entry.id);
    result.pieces[name_of(kEntry, entry.id)] = [&entry] { return to_bytes(entry.job, entry.hits.words, entry.cycles); };
  }
  for (std::size_t i = 0; i < loop_.pending_.size(); ++i) {
    result.pieces[name_of(kPending, results_.totals.programs + i)] = [this, i] { return to_bytes(loop_.pending_[i]); };
  }
  result.pieces[name_of(kHead, ++snapshots_)] = [this, ids] {
    return to_bytes(*this, ids, results_.kept.reduced_to(), loop_.pending_.size(), strategy_ != nullptr);
  };
  if (strategy_) result.pieces[name_of(kStrategy, snapshots_)] = [this] { return strategy_->state(); };
  return result;
}

void Searcher::restore(Checkpoint checkpoint) {
  if (checkpoint.rtl != rtl_identity())
    refuse_to_resume(results_.folder().path(), "the RTL or its simulator has changed");
  const auto take = [&](const std::string& start) {
    const auto found = checkpoint.pieces.lower_bound(start);
    if (found == checkpoint.pieces.end() || (found->first != start && !found->first.starts_with(start + " "))) {
      refuse_to_resume(results_.folder().path(), "its checkpoint is damaged");
    }
    return std::move(found->second);
  };
  std::vector<u64> ids;
  std::size_t reduced_to = 0;
  std::size_t pending = 0;
  bool has_strategy = false;
  from_bytes(take(std::string(kHead)), *this, ids, reduced_to, pending, has_strategy);
  std::vector<KeptPrograms::Entry> entries;
  for (const u64 id : ids) {
    KeptPrograms::Entry& entry = entries.emplace_back(KeptPrograms::Entry{.id = id});
    from_bytes(take(name_of(kEntry, id)), entry.job, entry.hits.words, entry.cycles);
  }
  results_.kept.restore(std::move(entries), reduced_to);
  for (u64 i = 0; i < pending; ++i)
    from_bytes(take(name_of(kPending, results_.totals.programs + i)), loop_.pending_.emplace_back());
  if (has_strategy) {
    make_strategy();
    strategy_->restore(take(name_of(kStrategy, snapshots_)));
  }
  results_.resumed_at_cycle = results_.totals.cycles;
  loop_.timekeeper_.resume_at(results_.totals.seconds);

  // The folder may be ahead of the checkpoint.
  for (const Finding& finding : results_.findings)
    write_finding(results_.folder(), finding, results_.target, loop_.loader_);
  for (std::size_t later = results_.findings.size(); fs::exists(results_.folder().path() / Triage::dir_of(later));
       ++later) {
    results_.folder().remove(results_.folder().path() / Triage::dir_of(later));
  }
}

}  // namespace rvscout
