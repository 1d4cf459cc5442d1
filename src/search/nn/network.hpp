// A GRU layer, then an LSTM layer, then a linear output at every step.
//
// A batch of B sequences of T steps is a matrix of T * B rows: row t * B + b is step t of sequence b.
#pragma once

#include <array>

#include "base/rng.hpp"
#include "search/nn/matrix.hpp"

namespace rvscout::nn {

// Makes `sequence` number `index` of a batch of `size`.
inline void put_sequence(Matrix& batch, Index size, Index index, const ConstView& sequence) {
  for (Index t = 0; t < sequence.rows(); ++t) batch.row(t * size + index) = sequence.row(t);
}

struct Shape {
  Index inputs = 0;
  Index hidden = 0;
  Index outputs = 0;
};

// Draws weights uniformly, within the inverse root of the number of hidden units.
Vector initial_weights(Index size, Index hidden, Rng& rng);

// The parts of a flat vector of weights or gradients, in order. Gates lie side by side.
enum class Part : u8 {
  gru_input,       // inputs x 3 hidden: update, reset, candidate
  gru_gates,       // hidden x 2 hidden: update, reset
  gru_candidate,   // hidden x hidden
  gru_bias,        // 1 x 3 hidden
  lstm_input,      // hidden x 4 hidden: input, forget, output, candidate
  lstm_recurrent,  // hidden x 4 hidden
  lstm_bias,       // 1 x 4 hidden
  output,          // hidden x outputs
  output_bias,     // 1 x outputs
};
constexpr std::size_t kPartCount = 9;

class Network {
 public:
  // What the layers remember. An empty one stands for zeros.
  using State = Matrix;

  Network(const Shape& shape, Rng& rng);

  // Every sequence starts from `start`. The result is valid until the next call.
  const Matrix& forward(const ConstView& inputs, Index batch, const State& start = {});
  // Returns the state at the end of one of the last `forward`'s sequences.
  [[nodiscard]] State state_after(Index sequence) const;
  // The loss's gradient in the weights, from its gradient in the last `forward`'s result.
  const Vector& backward(const ConstView& inputs, const ConstView& d_outputs);

  [[nodiscard]] Eigen::Map<Matrix> part(Vector& flat, Part which) const;

  Vector weights;

 private:
  struct Extent {
    Index offset = 0;
    Index rows = 0;
    Index columns = 0;
  };

  // The rows of step t. A matrix of states begins with the start, so its rows hold the state before step t.
  [[nodiscard]] auto at(Matrix& matrix, Index t) const { return matrix.middleRows(t * batch_, batch_); }
  [[nodiscard]] bool has_state(Index t) const { return t != 0 || !fresh_; }
  void start_sum(Matrix& sum, const ConstView& inputs, Part factor, Part bias);
  void finish_sum(const Matrix& d_sum, const ConstView& inputs, Part factor, Part bias);
  void forward_gru(const ConstView& inputs);
  void forward_lstm();
  void backward_lstm();
  void backward_gru(const ConstView& inputs);

  Index hidden_;
  std::array<Extent, kPartCount> extents_;
  Index batch_ = 0;
  Index steps_ = 0;
  bool fresh_ = true;

  Matrix gru_gates_, gru_reset_state_, gru_state_;
  Matrix lstm_gates_, lstm_cell_, lstm_squashed_, lstm_state_;
  Matrix outputs_;

  Vector gradient_;
  Matrix d_gru_gates_, d_lstm_gates_, d_gru_state_, d_lstm_state_, d_carried_;
};

}  // namespace rvscout::nn
