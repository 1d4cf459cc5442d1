#include "search/nn/network.hpp"

#include <cmath>
#include <utility>

#include "search/nn/cells.hpp"

namespace rvscout::nn {

Vector initial_weights(Index size, Index hidden, Rng& rng) {
  Vector weights(size);
  const double bound = 1 / std::sqrt(static_cast<double>(hidden));
  for (float& weight : weights) weight = static_cast<float>((2 * rng.unit() - 1) * bound);
  return weights;
}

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
  weights = initial_weights(size, h, rng);
}

Eigen::Map<Matrix> Network::part(Vector& flat, Part which) const {
  const Extent& extent = extents_.at(index_of(which));
  return {flat.data() + extent.offset, extent.rows, extent.columns};
}

// What does not depend on the state is done for all steps in one product.
void Network::start_sum(Matrix& sum, const ConstView& inputs, Part factor, Part bias) {
  const auto biases = part(weights, bias);
  sum.resize(inputs.rows(), biases.cols());
  for (Index row = 0; row < sum.rows(); ++row) std::copy_n(biases.data(), sum.cols(), &sum(row, 0));
  add_product(sum, inputs, part(weights, factor));
}

void Network::finish_sum(const Matrix& d_sum, const ConstView& inputs, Part factor, Part bias) {
  set_product_tn(part(gradient_, factor), inputs, d_sum);
  auto d_bias = part(gradient_, bias).setZero();
  for (Index row = 0; row < d_sum.rows(); ++row) cells::add(d_sum.cols(), d_bias.data(), &d_sum(row, 0));
}

const Matrix& Network::forward(const ConstView& inputs, Index batch, const State& start) {
  batch_ = batch;
  steps_ = inputs.rows() / batch;
  fresh_ = start.size() == 0;
  Index layer = 0;
  for (Matrix* state : {&gru_state_, &lstm_state_, &lstm_cell_}) {
    state->resize((steps_ + 1) * batch_, hidden_);
    if (fresh_) {
      at(*state, 0).setZero();
    } else {
      at(*state, 0).rowwise() = start.row(layer++);
    }
  }
  forward_gru(inputs);
  forward_lstm();
  start_sum(outputs_, lstm_state_.bottomRows(inputs.rows()), Part::output, Part::output_bias);
  return outputs_;
}

Network::State Network::state_after(Index sequence) const {
  const Index row = steps_ * batch_ + sequence;
  State state(3, hidden_);
  state << gru_state_.row(row), lstm_state_.row(row), lstm_cell_.row(row);
  return state;
}

const Vector& Network::backward(const ConstView& inputs, const ConstView& d_outputs) {
  gradient_.resize(weights.size());
  finish_sum(d_outputs, lstm_state_.bottomRows(inputs.rows()), Part::output, Part::output_bias);
  d_lstm_state_.setZero(lstm_state_.rows(), hidden_);
  add_product_nt(d_lstm_state_.bottomRows(inputs.rows()), d_outputs, part(weights, Part::output));
  backward_lstm();
  backward_gru(inputs);
  return gradient_;
}

void Network::forward_gru(const ConstView& inputs) {
  const Index h = hidden_;
  start_sum(gru_gates_, inputs, Part::gru_input, Part::gru_bias);
  gru_reset_state_.resize(inputs.rows(), h);
  for (Index t = 0; t < steps_; ++t) {
    auto gates = at(gru_gates_, t);
    if (has_state(t)) add_product(gates.leftCols(2 * h), at(gru_state_, t), part(weights, Part::gru_gates));
    for (Index r = t * batch_; r < (t + 1) * batch_; ++r)
      cells::gru_reset(h, &gru_gates_(r, 0), &gru_state_(r, 0), &gru_reset_state_(r, 0));
    if (has_state(t)) add_product(gates.rightCols(h), at(gru_reset_state_, t), part(weights, Part::gru_candidate));
    for (Index r = t * batch_; r < (t + 1) * batch_; ++r) {
      cells::gru_update(h, &gru_gates_(r, 0), &gru_state_(r, 0), &gru_state_(r + batch_, 0));
    }
  }
}

void Network::backward_gru(const ConstView& inputs) {
  const Index h = hidden_;
  d_gru_gates_.resize(inputs.rows(), 3 * h);
  for (Index t = steps_ - 1; t >= 0; --t) {
    auto d = at(d_gru_gates_, t);
    for (Index r = t * batch_; r < (t + 1) * batch_; ++r) {
      cells::gru_update_back(h, &gru_gates_(r, 0), &gru_state_(r, 0), &d_gru_state_(r + batch_, 0), &d_gru_gates_(r, 0),
                             &d_gru_state_(r, 0));
    }
    d_carried_.setZero(batch_, h);  // Here it holds the gradient of r * h.
    if (has_state(t)) add_product_nt(d_carried_, d.rightCols(h), part(weights, Part::gru_candidate));
    for (Index r = t * batch_; r < (t + 1) * batch_; ++r) {
      cells::gru_reset_back(h, &gru_gates_(r, 0), &gru_state_(r, 0), &d_carried_(r - t * batch_, 0),
                            &d_gru_gates_(r, 0), &d_gru_state_(r, 0));
    }
    if (t != 0) add_product_nt(at(d_gru_state_, t), d.leftCols(2 * h), part(weights, Part::gru_gates));
  }
  finish_sum(d_gru_gates_, inputs, Part::gru_input, Part::gru_bias);
  set_product_tn(part(gradient_, Part::gru_gates), gru_state_.topRows(inputs.rows()), d_gru_gates_.leftCols(2 * h));
  set_product_tn(part(gradient_, Part::gru_candidate), gru_reset_state_, d_gru_gates_.rightCols(h));
}

void Network::forward_lstm() {
  start_sum(lstm_gates_, gru_state_.bottomRows(steps_ * batch_), Part::lstm_input, Part::lstm_bias);
  lstm_squashed_.resize(steps_ * batch_, hidden_);
  for (Index t = 0; t < steps_; ++t) {
    if (has_state(t)) add_product(at(lstm_gates_, t), at(lstm_state_, t), part(weights, Part::lstm_recurrent));
    for (Index r = t * batch_; r < (t + 1) * batch_; ++r) {
      cells::lstm(hidden_, &lstm_gates_(r, 0), &lstm_cell_(r, 0), &lstm_cell_(r + batch_, 0), &lstm_squashed_(r, 0),
                  &lstm_state_(r + batch_, 0));
    }
  }
}

void Network::backward_lstm() {
  const Index all = steps_ * batch_;
  d_lstm_gates_.resize(all, 4 * hidden_);
  d_carried_.setZero(batch_, hidden_);  // Here it holds the gradient of the cell.
  for (Index t = steps_ - 1; t >= 0; --t) {
    for (Index r = t * batch_; r < (t + 1) * batch_; ++r) {
      cells::lstm_back(hidden_, &lstm_gates_(r, 0), &lstm_cell_(r, 0), &lstm_squashed_(r, 0),
                       &d_lstm_state_(r + batch_, 0), &d_carried_(r - t * batch_, 0), &d_lstm_gates_(r, 0));
    }
    if (t != 0) add_product_nt(at(d_lstm_state_, t), at(d_lstm_gates_, t), part(weights, Part::lstm_recurrent));
  }
  finish_sum(d_lstm_gates_, gru_state_.bottomRows(all), Part::lstm_input, Part::lstm_bias);
  set_product_tn(part(gradient_, Part::lstm_recurrent), lstm_state_.topRows(all), d_lstm_gates_);
  d_gru_state_.setZero(gru_state_.rows(), hidden_);
  add_product_nt(d_gru_state_.bottomRows(all), d_lstm_gates_, part(weights, Part::lstm_input));
}

}  // namespace rvscout::nn
