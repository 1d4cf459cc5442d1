#include "nn/training.hpp"

#include <cmath>

namespace rvscout::nn {

float huber(const ConstView& predicted, const ConstView& wanted, float delta, Matrix& gradient) {
  const auto error = (predicted - wanted).array();
  const auto clipped = error.max(-delta).min(delta);
  gradient = clipped / static_cast<float>(error.size());
  return (clipped * (error - 0.5F * clipped)).mean();
}

void Adam::step(Vector& weights, const Vector& gradient) {
  constexpr double kMeanDecay = 0.9;
  constexpr double kSquareDecay = 0.999;
  constexpr float kEpsilon = 1e-8F;
  // Keeps a moment whose gradient stays zero from decaying into slow, subnormal numbers.
  constexpr float kFloor = 1e-30F;
  ++steps_;
  const auto rate = static_cast<float>(rate_ / (1 - std::pow(kMeanDecay, steps_)));
  const auto scale = static_cast<float>(1 / std::sqrt(1 - std::pow(kSquareDecay, steps_)));
  mean_.array() += static_cast<float>(1 - kMeanDecay) * (gradient.array() - mean_.array()) + kFloor;
  square_.array() += static_cast<float>(1 - kSquareDecay) * (gradient.array().square() - square_.array()) + kFloor;
  weights.array() -= rate * mean_.array() / (scale * square_.array().sqrt() + kEpsilon);
}

}  // namespace rvscout::nn
