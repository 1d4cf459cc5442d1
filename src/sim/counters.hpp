// A model's coverage points, and the counters behind them in its memory.
#pragma once

#include <span>
#include <unordered_map>

#include "base/files.hpp"
#include "coverage/hit_set.hpp"
#include "coverage/point.hpp"

namespace rvscout {

class Counters {
 public:
  // Takes one registration: keys and values in turn. Several may name one point, or one counter.
  void add(u32* counter, std::span<const char* const> fields);
  // Call after the last. What the counters hold now is credited to every program.
  void finish(const fs::path& root);

  [[nodiscard]] const std::vector<Point>& points() const { return points_; }

  // Sets the counters as `finish` found them.
  void restart();
  // Adds the points that were hit, and their counts unless `counts` is empty. Zeroes the counters.
  void collect(HitSet& hits, std::span<u64> counts);

 private:
  struct Source {
    u32* counter = nullptr;
    u32 point = 0;
  };

  void name_points(const fs::path& root);
  void zero();

  std::vector<Point> points_;
  std::unordered_map<std::string, u32> by_key_;
  std::vector<Source> sources_;         // by point
  std::vector<std::span<u32>> arrays_;  // runs of counters
  std::vector<std::pair<u32*, u32>> initial_;
};

}  // namespace rvscout
