// A plain recurrent layer, h' = tanh(x W + h U + b), and a linear output. It is used as Network is.
#pragma once

#include "search/nn/network.hpp"

namespace rvscout::nn {

class Elman {
 public:
  using State = Matrix;

  Elman(const Shape& shape, Rng& rng);

  const Matrix& forward(const ConstView& inputs, Index batch, const State& start = {});
  [[nodiscard]] State state_after(Index sequence) const { return states_.bottomRows(batch_).row(sequence); }
  const Vector& backward(const ConstView& inputs, const ConstView& d_outputs);

  Vector weights;

 private:
  // W, U and b one above the other, and then the output's weights above its bias.
  struct Parts {
    Eigen::Map<Matrix> layer;
    Eigen::Map<Matrix> output;
  };
  [[nodiscard]] Parts parts(Vector& flat) const;

  Shape shape_;
  Index batch_ = 0;
  Matrix states_;  // The first rows hold the state before the first step.
  Matrix outputs_;
  Vector gradient_;
};

}  // namespace rvscout::nn
