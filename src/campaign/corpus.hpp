// The programs that a run's coverage rests on.
#pragma once

#include "coverage/tally.hpp"
#include "sim/pool.hpp"

namespace rvscout {

class Corpus {
 public:
  struct Entry {
    Job job;
    HitSet hits;
    u64 cycles = 0;
  };

  // The tally must outlive the corpus.
  explicit Corpus(const Tally& tally);

  void add(Job job, const Outcome& outcome);
  // Keeps a few cheap programs that hit all that the others do. They are in the order that gains
  // code coverage fastest.
  std::vector<Entry>& reduce();

  // Of the points that the tally counts.
  [[nodiscard]] HitSet hits_of(const Outcome& outcome) const;

 private:
  HitSet code_;
  HitSet counted_;
  std::vector<Entry> entries_;
  std::size_t reduced_to_ = 0;
};

}  // namespace rvscout
