#include "search/scout/costs.hpp"

#include <algorithm>

namespace rvscout {
namespace {

using namespace summary;

constexpr float kLeastItem = 1.5F;

}  // namespace

// The weights start from what a simple pipeline would take, where a trap runs a handler.
Costs::Costs() : weights_(Summary::Zero()), covariance_(nn::Matrix::Identity(kSize, kSize)) {
  weights_.segment(kKinds, kClassCount).setConstant(3);
  weights_.segment(kKinds + kClassCount, kKindCount - kClassCount).setConstant(20);
  weights_[kTwists + index_of(Knob::interrupt)] = 20;
  weights_[kFetchWait] = 5;
  covariance_.diagonal().segment(kKinds, kKindCount).setConstant(100);
  covariance_.diagonal()[kTwists + index_of(Knob::interrupt)] = 100;
  covariance_.diagonal().segment(kFetchWait, kSize - kFetchWait).setConstant(25);
  tabulate();
}

void Costs::tabulate() {
  for (std::size_t byte = 0; byte < twists_.size(); ++byte) {
    for (unsigned bits = 1; bits < 256; ++bits) {
      const unsigned without_lowest = bits & (bits - 1);
      twists_[byte][bits] = twists_[byte][without_lowest] + weights_[kTwists + 8 * byte + std::countr_zero(bits)];
    }
  }
}

float Costs::of(const Item& item) const {
  float cycles = weights_[kKinds + index_of(item.kind)];
  for (std::size_t byte = 0; byte < twists_.size(); ++byte) cycles += twists_[byte][item.twists.bytes[byte]];
  return std::max(kLeastItem,
                  cycles + weights_[kChoices + index_of(item.a.choice)] + weights_[kChoices + index_of(item.b.choice)]);
}

// Wait states stretch whatever the items take.
Summary Costs::terms(const Summary& summary) const {
  Summary result = summary;
  const float items =
      std::max(kLeastItem * Drafter::kPacketItems, summary.head(kFetchWait).dot(weights_.head(kFetchWait)));
  result.segment(kFetchWait, 2) *= items / 10;
  return result;
}

float Costs::of(const Summary& summary) const {
  return std::max(kLeastItem * Drafter::kPacketItems, terms(summary).dot(weights_));
}

void Costs::observe(std::span<const Summary> packets, u64 cycles) {
  Summary x = Summary::Zero();
  for (const Summary& packet : packets) x += terms(packet);
  const float expected = std::max(x.dot(weights_), kLeastItem * Drafter::kPacketItems);
  // The noise grows with the length, and a loop or a reset can make any packet far longer.
  const float noise = 0.1F * expected * expected / static_cast<float>(packets.size());
  const float error = std::min(static_cast<float>(cycles), 4 * expected) - x.dot(weights_);
  const Summary spread = x * covariance_;
  const float total = noise + spread.dot(x);
  weights_ += spread * (error / total);
  covariance_.noalias() -= spread.transpose() * (spread / total);
  covariance_.diagonal().array() += 1e-5F;  // This keeps rounding from making the covariance negative.
  tabulate();
}

void Costs::save(SavedModel& model) const {
  model.lists["summary"] = summary::names();
  model.parts["costs"].assign(weights_.begin(), weights_.end());
}

// A weight that the model gives is ten times as certain as the first guess, which the others keep.
void Costs::load(const SavedModel& model) {
  const Renumbering places(model.list("summary"), summary::names());
  const auto costs = model.part("costs", places.size());
  for (std::size_t saved = 0; saved < costs.size(); ++saved) {
    const auto place = places(static_cast<double>(saved));
    if (!place) continue;
    weights_[static_cast<nn::Index>(*place)] = static_cast<float>(costs[saved]);
    covariance_.diagonal()[static_cast<nn::Index>(*place)] /= 10;
  }
  tabulate();
}

}  // namespace rvscout
