#include "search/rarity.hpp"

#include <cmath>

namespace rvscout {
namespace {

// A point that n samples have hit counts 216 / n^3. These are whole numbers, so sums of them are exact.
constexpr std::array<i32, 5> kShare{0, 216, 27, 8, 0};

float mass_of(i32 sum) { return std::sqrt(static_cast<float>(sum) / kShare[1]); }

}  // namespace

Rarity::Rarity(const Tally& tally)
    : common_(tally.points().size()), functional_(common_), holders_(tally.points().size()) {
  for (std::size_t point = 0; point < holders_.size(); ++point) {
    if (!tally.counted(point) || tally.covered(point)) common_.add(point);
    if (tally.points()[point].is_functional()) functional_.add(point);
  }
}

void Rarity::change(u64 sample, std::size_t channel, i32 amount) {
  Sums& sums = sums_[sample];
  total_[channel] += mass_of(sums[channel] + amount) - mass_of(sums[channel]);
  sums[channel] += amount;
  if (sums == Sums{}) sums_.erase(sample);
}

std::vector<Trial> Rarity::add(const Draft& draft, const Outcome& outcome) {
  std::vector<Trial> trials;
  for_each_sample(draft, outcome, [&](std::size_t first, std::size_t count, const PacketOutcome& sample) {
    trials.resize(first + count, {add(sample), sample.cycles});
  });
  return trials;
}

u64 Rarity::add(const PacketOutcome& added) {
  devalued_.clear();
  cycles_ += added.cycles;
  added.hits.for_each_outside(common_, [&](std::size_t point) {
    const std::size_t channel = functional_.has(point) ? 1 : 0;
    auto& [holders, count] = holders_[point];
    for (u8 i = 0; i < count; ++i) {
      const u64 sample = samples_ - static_cast<u32>(samples_ - holders[i]);
      change(sample, channel, kShare[count + 1] - kShare[count]);
      if (devalued_.empty() || devalued_.back() != sample) devalued_.push_back(sample);
    }
    if (count == kRare) return common_.add(point);
    holders[count++] = samples_;
    change(samples_, channel, kShare[count]);
  });
  return samples_++;
}

Mass Rarity::mass(u64 sample) const {
  const auto found = sums_.find(sample);
  return found == sums_.end() ? Mass{} : Mass{mass_of(found->second[0]), mass_of(found->second[1])};
}

Mass Rarity::weights() const {
  // A channel with nothing rare left gives up its share.
  constexpr double kSpare = 1.3;
  constexpr double kCode = 0.7;
  return {static_cast<float>(kCode / (total_[0] + kSpare)), static_cast<float>((1 - kCode) / (total_[1] + kSpare))};
}

float Rarity::worth(u64 sample) const {
  const Mass own = mass(sample);
  const Mass weight = weights();
  return static_cast<float>(samples_) * (own[0] * weight[0] + own[1] * weight[1]);
}

float Rarity::rate(const Trial& trial) const {
  const float mean_cycles = static_cast<float>(cycles_) / static_cast<float>(samples_);
  return worth(trial.sample) * mean_cycles / static_cast<float>(trial.cycles + 1);
}

}  // namespace rvscout
