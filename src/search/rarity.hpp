// What each sample is worth now: the points that few other samples have hit.
//
// By Good and Turing's argument, what only one sample has hit measures what the next one like it
// will be first to hit. A sample's worth falls as others repeat its points, so the learners train
// on worth in hindsight, and their cost does not grow with the number of points.
#pragma once

#include <tsl/robin_map.h>

#include "search/strategy.hpp"

namespace rvscout {

// Code and functional points are weighed apart, so that neither drowns the other.
constexpr std::size_t kChannels = 2;
using Mass = std::array<float, kChannels>;

// A packet that has run: its sample, and the cycles that the whole sample took.
struct Trial {
  u64 sample = 0;
  u64 cycles = 0;
};

class Rarity {
 public:
  // What the tally has covered so far is worth nothing.
  explicit Rarity(const Tally& tally);

  // Returns the sample's number. Numbers count up from 0.
  u64 add(const PacketOutcome& added);
  // Adds all of a program's samples. Returns its packets, as far as they ran.
  std::vector<Trial> add(const Draft& draft, const Outcome& outcome);
  // The earlier samples that the last `add` made worth less. Some may be named twice.
  [[nodiscard]] const std::vector<u64>& devalued() const { return devalued_; }

  // Each of a sample's points counts 1 / hits^3. The mass is the square root of their sum, because
  // points come in bunches.
  [[nodiscard]] Mass mass(u64 sample) const;
  // These make the masses of all samples add up to about 1.
  [[nodiscard]] Mass weights() const;
  // A sample's worth, which is about 1 for the average sample.
  [[nodiscard]] float worth(u64 sample) const;
  // A trial's worth for each of its cycles, which is about 1 for the average trial.
  [[nodiscard]] float rate(const Trial& trial) const;
  [[nodiscard]] u64 samples() const { return samples_; }

  template <class Archive>
  void serialize(Archive& archive) {
    std::map<u32, Sums> sums(sums_.begin(), sums_.end());
    archive(common_.words, holders_, sums, total_, samples_, cycles_);
    if constexpr (Archive::is_loading::value) sums_.insert(sums.begin(), sums.end());
  }

 private:
  static constexpr unsigned kRare = 3;  // a point that more samples have hit counts for nothing
  using Sums = std::array<i32, kChannels>;
  struct Holders {
    std::array<u32, kRare> samples{};  // The low bits of the samples' numbers.
    u8 count = 0;
  };

  void change(u64 sample, std::size_t channel, i32 amount);

  HitSet common_;
  HitSet functional_;
  std::vector<Holders> holders_;
  tsl::robin_map<u32, Sums> sums_;  // Only samples that hold rare points have an entry.
  std::array<double, kChannels> total_{};
  std::vector<u64> devalued_;
  u64 samples_ = 0;
  u64 cycles_ = 0;
};

}  // namespace rvscout
