// A model's coverage points, and the places in its memory that record their hits.
#pragma once

#include <span>

#include "base/files.hpp"
#include "coverage/model/hit_set.hpp"
#include "coverage/model/point.hpp"
#include "harness/abi.hpp"

namespace rvscout {

class Counters {
 public:
  // Takes one registration: keys and values in turn. Several may name one point, or one record.
  void add(const harness::Record& record, std::span<const char* const> fields);
  // Call after the last. What `initial` blocks have hit by now is credited to every program.
  // `clear_marks` zeroes every record that is not a counter.
  void finish(const fs::path& root, void (*clear_marks)());

  [[nodiscard]] const std::vector<Point>& points() const { return points_; }

  // Forgets all hits but those of `initial` blocks.
  void restart();
  // Adds the points that were hit, and zeroes their records. Unless `counts` is empty, it adds
  // the values of the counters to it.
  void collect(HitSet& hits, std::span<u64> counts);

 private:
  // Neighbouring records of consecutive points, within one word of a HitSet.
  struct Run {
    harness::Record first;
    u32 point = 0;
    u32 length = 1;
  };

  void number_points();
  void name_points(const fs::path& root);
  void find_runs();
  void zero();

  std::vector<Point> points_;
  std::vector<Run> runs_;
  std::vector<std::span<u32>> arrays_;  // of counters
  void (*clear_marks_)() = nullptr;
  std::vector<std::pair<u32, u64>> initial_;  // points and counts
  bool restarted_ = false;
};

}  // namespace rvscout
