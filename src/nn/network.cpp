#include "nn/network.hpp"

#include <cmath>
#include <utility>

namespace rvscout::nn {
namespace {

// Through tanh, which Eigen vectorises with one division and no exponential.
template <class Block>
void apply_sigmoid(Block block) {
  block.array() = 0.5F + 0.5F * (0.5F * block.array()).tanh();
}

}  // namespace

Network::Network(const Shape& shape, Rng& rng) : hidden_(shape.hidden) {
  const Index h = hidden_;
  extents_ = {{{0, shape.inputs, 3 * h},
               {0, h, 2 * h},
               {0, h, h},
               {0, 1, 3 * h},
               {0, h, 4 * h},
               {0, h, 4 * h},
               {0, 1, 4 * h},
               {0, h, shape.outputs},
               {0, 1, shape.outputs}}};
  Index size = 0;
  for (Extent& extent : extents_) extent.offset = std::exchange(size, size + extent.rows * extent.columns);
  weights.resize(size);
  const double bound = 1 / std::sqrt(static_cast<double>(h));
  for (float& weight : weights) weight = static_cast<float>((2 * rng.unit() - 1) * bound);
}

Eigen::Map<Matrix> Network::part(Vector& flat, Part which) const {
  const Extent& extent = extents_.at(index_of(which));
  return {flat.data() + extent.offset, extent.rows, extent.columns};
}

// What does not depend on the state is done for all steps in one product.
void Network::start_sum(Matrix& sum, const ConstView& inputs, Part factor, Part bias) {
  sum.resize(inputs.rows(), part(weights, bias).cols());
  sum.rowwise() = part(weights, bias).row(0);
  add_product(sum, inputs, part(weights, factor));
}

void Network::finish_sum(const Matrix& d_sum, const ConstView& inputs, Part factor, Part bias) {
  add_product_tn(part(gradient_, factor), inputs, d_sum);
  for (Index row = 0; row < d_sum.rows(); ++row) part(gradient_, bias) += d_sum.row(row);
}

void Network::start_state(Matrix& state) const {
  state.resize((steps_ + 1) * batch_, hidden_);
  state.topRows(batch_).setZero();
}

const Matrix& Network::forward(const ConstView& inputs, Index batch) {
  batch_ = batch;
  steps_ = inputs.rows() / batch;
  forward_gru(inputs);
  forward_lstm();
  start_sum(outputs_, lstm_state_.bottomRows(inputs.rows()), Part::output, Part::output_bias);
  return outputs_;
}

const Vector& Network::backward(const ConstView& inputs, const ConstView& d_outputs) {
  gradient_.setZero(weights.size());
  finish_sum(d_outputs, lstm_state_.bottomRows(inputs.rows()), Part::output, Part::output_bias);
  d_lstm_state_.setZero(lstm_state_.rows(), hidden_);
  add_product_nt(d_lstm_state_.bottomRows(inputs.rows()), d_outputs, part(weights, Part::output));
  backward_lstm();
  backward_gru(inputs);
  return gradient_;
}

// z, r = sigmoid(x W + h U + b);  c = tanh(x W + (r * h) U + b);  h' = (1 - z) * h + z * c
void Network::forward_gru(const ConstView& inputs) {
  const Index h = hidden_;
  start_sum(gru_gates_, inputs, Part::gru_input, Part::gru_bias);
  start_state(gru_state_);
  gru_reset_state_.resize(inputs.rows(), h);
  for (Index t = 0; t < steps_; ++t) {
    auto gates = at(gru_gates_, t);
    const auto before = at(gru_state_, t);
    if (t != 0) add_product(gates.leftCols(2 * h), before, part(weights, Part::gru_gates));
    apply_sigmoid(gates.leftCols(2 * h));
    at(gru_reset_state_, t) = gates.middleCols(h, h).cwiseProduct(before);
    if (t != 0) add_product(gates.rightCols(h), at(gru_reset_state_, t), part(weights, Part::gru_candidate));
    gates.rightCols(h).array() = gates.rightCols(h).array().tanh();
    at(gru_state_, t + 1) = before + gates.leftCols(h).cwiseProduct(gates.rightCols(h) - before);
  }
}

void Network::backward_gru(const ConstView& inputs) {
  const Index h = hidden_;
  d_gates_.resize(inputs.rows(), 3 * h);
  for (Index t = steps_ - 1; t >= 0; --t) {
    const auto z = at(gru_gates_, t).leftCols(h).array();
    const auto r = at(gru_gates_, t).middleCols(h, h).array();
    const auto c = at(gru_gates_, t).rightCols(h).array();
    const auto before = at(gru_state_, t).array();
    const auto d_after = at(d_gru_state_, t + 1).array();
    auto d = at(d_gates_, t);
    d.leftCols(h).array() = d_after * (c - before) * z * (1 - z);
    d.rightCols(h).array() = d_after * z * (1 - c * c);
    d_carried_.setZero(batch_, h);  // of r * h
    if (t != 0) add_product_nt(d_carried_, d.rightCols(h), part(weights, Part::gru_candidate));
    d.middleCols(h, h).array() = d_carried_.array() * before * r * (1 - r);
    if (t == 0) break;
    at(d_gru_state_, t).array() += d_after * (1 - z) + d_carried_.array() * r;
    add_product_nt(at(d_gru_state_, t), d.leftCols(2 * h), part(weights, Part::gru_gates));
  }
  finish_sum(d_gates_, inputs, Part::gru_input, Part::gru_bias);
  add_product_tn(part(gradient_, Part::gru_gates), gru_state_.topRows(inputs.rows()), d_gates_.leftCols(2 * h));
  add_product_tn(part(gradient_, Part::gru_candidate), gru_reset_state_, d_gates_.rightCols(h));
}

// i, f, o = sigmoid(x W + h U + b);  g = tanh(x W + h U + b);  c' = f * c + i * g;  h' = o * tanh(c')
void Network::forward_lstm() {
  const Index h = hidden_;
  start_sum(lstm_gates_, gru_state_.bottomRows(steps_ * batch_), Part::lstm_input, Part::lstm_bias);
  start_state(lstm_state_);
  start_state(lstm_cell_);
  lstm_squashed_.resize(steps_ * batch_, h);
  for (Index t = 0; t < steps_; ++t) {
    auto gates = at(lstm_gates_, t);
    if (t != 0) add_product(gates, at(lstm_state_, t), part(weights, Part::lstm_recurrent));
    apply_sigmoid(gates.leftCols(3 * h));
    gates.rightCols(h).array() = gates.rightCols(h).array().tanh();
    at(lstm_cell_, t + 1) =
        gates.middleCols(h, h).cwiseProduct(at(lstm_cell_, t)) + gates.leftCols(h).cwiseProduct(gates.rightCols(h));
    at(lstm_squashed_, t).array() = at(lstm_cell_, t + 1).array().tanh();
    at(lstm_state_, t + 1) = gates.middleCols(2 * h, h).cwiseProduct(at(lstm_squashed_, t));
  }
}

void Network::backward_lstm() {
  const Index h = hidden_;
  const Index rows = steps_ * batch_;
  d_gates_.resize(rows, 4 * h);
  d_carried_.setZero(batch_, h);
  auto d_cell = d_carried_.array();
  for (Index t = steps_ - 1; t >= 0; --t) {
    const auto i = at(lstm_gates_, t).leftCols(h).array();
    const auto f = at(lstm_gates_, t).middleCols(h, h).array();
    const auto o = at(lstm_gates_, t).middleCols(2 * h, h).array();
    const auto g = at(lstm_gates_, t).rightCols(h).array();
    const auto squashed = at(lstm_squashed_, t).array();
    const auto d_after = at(d_lstm_state_, t + 1).array();
    auto d = at(d_gates_, t);
    d_cell += d_after * o * (1 - squashed * squashed);
    d.leftCols(h).array() = d_cell * g * i * (1 - i);
    d.middleCols(h, h).array() = d_cell * at(lstm_cell_, t).array() * f * (1 - f);
    d.middleCols(2 * h, h).array() = d_after * squashed * o * (1 - o);
    d.rightCols(h).array() = d_cell * i * (1 - g * g);
    d_cell *= f;
    if (t != 0) add_product_nt(at(d_lstm_state_, t), d, part(weights, Part::lstm_recurrent));
  }
  finish_sum(d_gates_, gru_state_.bottomRows(rows), Part::lstm_input, Part::lstm_bias);
  add_product_tn(part(gradient_, Part::lstm_recurrent), lstm_state_.topRows(rows), d_gates_);
  d_gru_state_.setZero(gru_state_.rows(), h);
  add_product_nt(d_gru_state_.bottomRows(rows), d_gates_, part(weights, Part::lstm_input));
}

}  // namespace rvscout::nn
