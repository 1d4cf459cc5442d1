#include "search/nn/training.hpp"

#include <cmath>

#include "search/nn/cells.hpp"

namespace rvscout::nn {

float huber(const ConstView& predicted, const ConstView& wanted, float delta, Matrix& gradient) {
  const auto error = (predicted - wanted).array();
  const auto clipped = error.max(-delta).min(delta);
  gradient = clipped / static_cast<float>(error.size());
  return (clipped * (error - 0.5F * clipped)).mean();
}

void Adam::step(Vector& weights, const Vector& gradient) {
  ++steps_;
  const auto rate = static_cast<float>(rate_ / (1 - std::pow(cells::kMeanDecay, steps_)));
  const auto scale = static_cast<float>(1 / std::sqrt(1 - std::pow(cells::kSquareDecay, steps_)));
  cells::adam(weights.size(), weights.data(), gradient.data(), mean_.data(), square_.data(), rate, scale);
}

}  // namespace rvscout::nn
