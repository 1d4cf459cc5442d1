// The Huber loss and the Adam optimiser.
#pragma once

#include "search/nn/matrix.hpp"

namespace rvscout::nn {

constexpr float kHuberDelta = 0.98F;  // as the paper has it

// The mean loss over all elements. `gradient` gets its gradient in `predicted`.
float huber(const ConstView& predicted, const ConstView& wanted, float delta, Matrix& gradient);

class Adam {
 public:
  Adam(Index size, float rate) : rate_(rate), mean_(Vector::Zero(size)), square_(mean_) {}
  void step(Vector& weights, const Vector& gradient);
  void serialize(auto& archive) { archive(steps_, mean_, square_); }

 private:
  float rate_;
  int steps_ = 0;
  Vector mean_;
  Vector square_;
};

}  // namespace rvscout::nn
