#include "search/nn/elman.hpp"

namespace rvscout::nn {

Elman::Elman(const Shape& shape, Rng& rng)
    : weights(initial_weights((shape.inputs + shape.hidden + 1) * shape.hidden + (shape.hidden + 1) * shape.outputs,
                              shape.hidden, rng)),
      shape_(shape) {}

Elman::Parts Elman::parts(Vector& flat) const {
  const Index rows = shape_.inputs + shape_.hidden + 1;
  return {{flat.data(), rows, shape_.hidden}, {flat.data() + rows * shape_.hidden, shape_.hidden + 1, shape_.outputs}};
}

const Matrix& Elman::forward(const ConstView& inputs, Index batch, const State& start) {
  const auto [layer, output] = parts(weights);
  batch_ = batch;
  states_.setZero(batch + inputs.rows(), shape_.hidden);
  if (start.size() != 0) states_.topRows(batch).rowwise() = start.row(0);
  states_.bottomRows(inputs.rows()).rowwise() = layer.row(layer.rows() - 1);
  add_product(states_.bottomRows(inputs.rows()), inputs, layer.topRows(shape_.inputs));
  for (Index row = 0; row < inputs.rows(); row += batch) {
    auto after = states_.middleRows(row + batch, batch);
    add_product(after, states_.middleRows(row, batch), layer.middleRows(shape_.inputs, shape_.hidden));
    after.array() = after.array().tanh();
  }
  outputs_ = output.bottomRows(1).replicate(inputs.rows(), 1);
  add_product(outputs_, states_.bottomRows(inputs.rows()), output.topRows(shape_.hidden));
  return outputs_;
}

const Vector& Elman::backward(const ConstView& inputs, const ConstView& d_outputs) {
  gradient_.resize(weights.size());
  const auto [layer, output] = parts(weights);
  auto [d_layer, d_output] = parts(gradient_);
  set_product_tn(d_output.topRows(shape_.hidden), states_.bottomRows(inputs.rows()), d_outputs);
  d_output.bottomRows(1) = d_outputs.colwise().sum();
  Matrix d_sums = Matrix::Zero(inputs.rows(), shape_.hidden);
  add_product_nt(d_sums, d_outputs, output.topRows(shape_.hidden));
  for (Index row = inputs.rows() - batch_; row >= 0; row -= batch_) {
    auto d = d_sums.middleRows(row, batch_);
    d.array() *= 1 - states_.middleRows(row + batch_, batch_).array().square();
    if (row != 0)
      add_product_nt(d_sums.middleRows(row - batch_, batch_), d, layer.middleRows(shape_.inputs, shape_.hidden));
  }
  set_product_tn(d_layer.topRows(shape_.inputs), inputs, d_sums);
  set_product_tn(d_layer.middleRows(shape_.inputs, shape_.hidden), states_.topRows(inputs.rows()), d_sums);
  d_layer.bottomRows(1) = d_sums.colwise().sum();
  return gradient_;
}

}  // namespace rvscout::nn
