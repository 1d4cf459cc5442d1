#include "search/scout/costs.hpp"

#include <algorithm>

namespace rvscout {
namespace {

using namespace summary;

constexpr float kLeastItem = 1.5F;

}  // namespace

// It starts from what a simple pipeline would take, where a trap runs a handler.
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
  for (std::size_t half = 0; half < twists_.size(); ++half) {
    for (unsigned bits = 1; bits < 256; ++bits) {
      twists_[half][bits] = twists_[half][bits & (bits - 1)] + weights_[kTwists + 8 * half + std::countr_zero(bits)];
    }
  }
}

float Costs::of(const Item& item) const {
  return std::max(kLeastItem, weights_[kKinds + index_of(item.kind)] + twists_[0][item.twists & 0xff] +
                                  twists_[1][item.twists >> 8] + weights_[kChoices + index_of(item.a.choice)] +
                                  weights_[kChoices + index_of(item.b.choice)]);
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
  covariance_.diagonal().array() += 1e-5F;  // so that rounding cannot make it negative
  tabulate();
}

void Costs::load(const SavedModel& model) {
  if (load_part(model, "costs", weights_)) covariance_ /= 10;
  tabulate();
}

}  // namespace rvscout
