// The programs that a run's coverage rests on.
#pragma once

#include "coverage/model/tally.hpp"
#include "jobs/pool/pool.hpp"

namespace rvscout {

class Corpus {
 public:
  struct Entry {
    Job job;
    HitSet hits;
    u64 cycles = 0;
    u64 id = 0;  // the number of its program in the run
  };

  // The tally must outlive the corpus.
  explicit Corpus(const Tally& tally);

  void add(Job job, const Outcome& outcome, u64 id = 0);
  // A few cheap programs that hit all that the others do, in the order that gains code coverage fastest.
  [[nodiscard]] std::vector<const Entry*> cover() const;
  // Keeps only those.
  std::vector<Entry>& reduce();

  // Its whole state.
  [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }
  [[nodiscard]] std::size_t reduced_to() const { return reduced_to_; }
  void restore(std::vector<Entry> entries, std::size_t reduced_to);

  // Of the points that the tally counts.
  [[nodiscard]] HitSet hits_of(const Outcome& outcome) const;

 private:
  HitSet code_;
  HitSet counted_;
  std::vector<Entry> entries_;
  std::size_t reduced_to_ = 0;
};

}  // namespace rvscout
