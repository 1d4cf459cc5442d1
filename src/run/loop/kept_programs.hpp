// The programs that a run's coverage rests on.
#pragma once

#include "coverage/model/tally.hpp"
#include "jobs/pool/pool.hpp"

namespace rvscout {

// The few programs that hold all of it, as a run's folder and its report name them.
struct KeptListing {
  static constexpr u32 kNone = ~0U;
  struct File {
    std::string path;  // within the run's folder, or as it was named to `check`
    const Job* job = nullptr;
  };
  std::vector<File> files;
  // By point: the first of the files that hits it. kNone if the point is excluded, or if none does.
  std::vector<u32> first_to_hit;
};

class KeptPrograms {
 public:
  // Within a run's folder.
  static constexpr std::string_view kFolder = "kept";

  struct Entry {
    Job job;
    HitSet hits;
    u64 cycles = 0;
    u64 id = 0;  // the number of its program in the run
  };

  // The tally must outlive this.
  explicit KeptPrograms(const Tally& tally);

  void add(Job job, const Outcome& outcome, u64 id = 0);
  // A few cheap programs that hit all that the others do, in the order that gains code coverage fastest.
  [[nodiscard]] std::vector<const Entry*> cover() const;
  // Those, by name. It is valid until the next change.
  [[nodiscard]] KeptListing listing() const;
  // Keeps only those.
  std::vector<Entry>& reduce();

  // Its whole state.
  [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }
  [[nodiscard]] std::size_t reduced_to() const { return reduced_to_; }
  void restore(std::vector<Entry> entries, std::size_t reduced_to);

  // Of the points that the tally counts.
  [[nodiscard]] HitSet hits_of(const Outcome& outcome) const;

 private:
  std::size_t point_count_;
  HitSet code_;
  HitSet counted_;
  std::vector<Entry> entries_;
  std::size_t reduced_to_ = 0;
};

}  // namespace rvscout
