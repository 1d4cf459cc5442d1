// The coverage of a run so far.
#pragma once

#include <map>
#include <span>
#include <vector>

#include "coverage/model/hit_set.hpp"
#include "coverage/model/scope.hpp"

namespace rvscout {

struct Ratio {
  u64 covered = 0;
  u64 total = 0;
  [[nodiscard]] double percent() const {
    return total == 0 ? 0 : 100 * static_cast<double>(covered) / static_cast<double>(total);
  }
};

class Tally {
 public:
  // The points must outlive the tally.
  Tally(const std::vector<Point>& points, std::vector<Excluded> excluded);

  // Counts one packet. Returns how many points it was the first to cover.
  u32 add(const HitSet& hits);
  // Takes points as covered by other tests. They have no counts.
  void add_baseline(const HitSet& hits);
  // Adds to the simulator's own hit counts, which then stand in for counts of packets.
  void add_exact(std::span<const u64> counts);

  [[nodiscard]] const std::vector<Point>& points() const { return points_; }
  [[nodiscard]] bool covered(std::size_t point) const { return covered_.has(point); }
  [[nodiscard]] bool counted(std::size_t point) const { return counted_.has(point); }
  [[nodiscard]] u32 packets(std::size_t point) const { return packets_[point]; }
  // Of packets, up to kSaturated; or of hits, where they are known.
  [[nodiscard]] u64 count(std::size_t point) const { return point < exact_.size() ? exact_[point] : packets_[point]; }

  // These leave out the excluded points.
  [[nodiscard]] Ratio code() const { return code_; }
  [[nodiscard]] Ratio functional() const { return functional_; }
  [[nodiscard]] std::map<std::string, Ratio> by_kind() const;
  [[nodiscard]] u64 baseline() const { return baseline_; }
  // Identifies the set of covered points.
  [[nodiscard]] std::string digest() const;

  [[nodiscard]] const std::vector<Excluded>& excluded() const { return excluded_; }

  // What has been counted, for a tally of the same points and exclusions.
  void serialize(auto& archive) {
    archive(covered_.words, saturated_.words, packets_, exact_, baseline_, code_, functional_);
  }

  // Common points stop counting here, which keeps `add` quick.
  static constexpr u32 kSaturated = 1000;

 private:
  // Whether it is new, and counted.
  bool cover(std::size_t point);

  const std::vector<Point>& points_;
  std::vector<Excluded> excluded_;
  HitSet counted_;
  HitSet covered_;
  HitSet saturated_;
  std::vector<u32> packets_;
  std::vector<u64> exact_;
  u64 baseline_ = 0;
  Ratio code_;
  Ratio functional_;
};

}  // namespace rvscout
