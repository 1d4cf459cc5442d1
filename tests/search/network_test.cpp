#include "search/nn/network.hpp"

#include <cmath>

#include "search/nn/elman.hpp"
#include "search/nn/training.hpp"
#include "support/support.hpp"

namespace rvscout::nn {
namespace {

constexpr float kDelta = 0.98F;
constexpr Index kSteps = 5;
constexpr Index kBatch = 3;
using Doubles = std::vector<double>;

Matrix random_matrix(Index rows, Index columns, double bound, Rng& rng) {
  Matrix matrix(rows, columns);
  for (Index i = 0; i < matrix.size(); ++i) matrix.data()[i] = static_cast<float>(bound * (2 * rng.unit() - 1));
  return matrix;
}

struct Problem {
  explicit Problem(const Shape& size) : shape(size) {}
  Shape shape;
  Rng rng{13};
  Network network{shape, rng};
  Matrix inputs = random_matrix(kSteps * kBatch, shape.inputs, 1, rng);
  Matrix wanted = random_matrix(kSteps * kBatch, shape.outputs, 2, rng);  // on both sides of the delta
};

// The paper's equations, one number at a time and in double precision.
double plain_loss(const Problem& p, const Doubles& weights) {
  const Index h = p.shape.hidden;
  const double* next = weights.data();
  const auto take = [&](Index size) { return std::exchange(next, next + size); };
  const double *gw = take(p.shape.inputs * 3 * h), *gu = take(h * 2 * h), *gc = take(h * h), *gb = take(3 * h);
  const double *lw = take(h * 4 * h), *lu = take(h * 4 * h), *lb = take(4 * h);
  const double *ow = take(h * p.shape.outputs), *ob = take(p.shape.outputs);
  const auto dot = [](const Doubles& x, const double* matrix, Index columns, Index column) {
    double sum = 0;
    for (std::size_t row = 0; row < x.size(); ++row) sum += x[row] * matrix[row * columns + column];
    return sum;
  };
  const auto sigmoid = [](double x) { return 1 / (1 + std::exp(-x)); };
  double loss = 0;
  for (Index b = 0; b < kBatch; ++b) {
    Doubles gru(h), lstm(h), cell(h);
    for (Index row = b; row < kSteps * kBatch; row += kBatch) {
      const Doubles x(p.inputs.row(row).begin(), p.inputs.row(row).end());
      Doubles update(h), reset_state(h);
      for (Index j = 0; j < h; ++j) {
        update[j] = sigmoid(dot(x, gw, 3 * h, j) + dot(gru, gu, 2 * h, j) + gb[j]);
        reset_state[j] = gru[j] * sigmoid(dot(x, gw, 3 * h, h + j) + dot(gru, gu, 2 * h, h + j) + gb[h + j]);
      }
      for (Index j = 0; j < h; ++j) {
        gru[j] +=
            update[j] * (std::tanh(dot(x, gw, 3 * h, 2 * h + j) + dot(reset_state, gc, h, j) + gb[2 * h + j]) - gru[j]);
      }
      const Doubles before = lstm;
      const auto gate = [&](Index column) {
        return dot(gru, lw, 4 * h, column) + dot(before, lu, 4 * h, column) + lb[column];
      };
      for (Index j = 0; j < h; ++j) {
        cell[j] = sigmoid(gate(h + j)) * cell[j] + sigmoid(gate(j)) * std::tanh(gate(3 * h + j));
        lstm[j] = sigmoid(gate(2 * h + j)) * std::tanh(cell[j]);
      }
      for (Index j = 0; j < p.shape.outputs; ++j) {
        const double error = std::abs(dot(lstm, ow, p.shape.outputs, j) + ob[j] - p.wanted(row, j));
        loss += error <= kDelta ? error * error / 2 : kDelta * (error - kDelta / 2.0);
      }
    }
  }
  return loss / static_cast<double>(p.wanted.size());
}

TEST(Network, EveryGradientMatchesFiniteDifferences) {
  Problem p({5, 7, 2});
  p.network.weights *= 3;
  Matrix d_outputs;
  const float loss = huber(p.network.forward(p.inputs, kBatch), p.wanted, kDelta, d_outputs);
  const Vector gradient = p.network.backward(p.inputs, d_outputs);
  Doubles weights(p.network.weights.begin(), p.network.weights.end());
  EXPECT_NEAR(loss, plain_loss(p, weights), 1e-6);
  constexpr double kStep = 1e-6;
  for (Index i = 0; i < gradient.size(); ++i) {
    const double kept = std::exchange(weights[i], weights[i] + kStep);
    const double above = plain_loss(p, weights);
    weights[i] = kept - kStep;
    const double slope = (above - plain_loss(p, weights)) / (2 * kStep);
    weights[i] = kept;
    ASSERT_NE(slope, 0);
    ASSERT_NEAR(gradient[i], slope, 1e-3 * std::abs(slope) + 3e-8) << "weight " << i;
  }
}

TEST(Network, GoesOnFromAStateAsIfItHadNotStopped) {
  const auto check = [](auto network, const Matrix& inputs) {
    const Matrix whole = network.forward(inputs, 1);
    network.forward(inputs.topRows(2), 1);
    EXPECT_TRUE(network.forward(inputs.bottomRows(inputs.rows() - 2), 1, network.state_after(0))
                    .isApprox(whole.bottomRows(inputs.rows() - 2), 1e-5F));
  };
  Problem p({5, 7, 2});
  check(p.network, p.inputs);
  check(Elman(p.shape, p.rng), p.inputs);
}

TEST(Elman, EveryGradientMatchesFiniteDifferences) {
  Problem p({5, 7, 2});
  Elman network(p.shape, p.rng);
  const auto loss = [&] { return network.forward(p.inputs, kBatch).cwiseProduct(p.wanted).cast<double>().sum(); };
  loss();
  const Vector gradient = network.backward(p.inputs, p.wanted);
  constexpr float kStep = 1.F / 256;
  for (Index i = 0; i < gradient.size(); ++i) {
    const float kept = std::exchange(network.weights[i], network.weights[i] + kStep);
    const double above = loss();
    network.weights[i] = kept - kStep;
    ASSERT_NEAR(gradient[i], (above - loss()) / (2 * kStep), 2e-3) << "weight " << i;
    network.weights[i] = kept;
  }
}

TEST(Network, LearnsWhatOnlyMemoryCanTell) {
  Problem p({4, 16, 1});
  Adam adam(p.network.weights.size(), 0.01F);
  Matrix gradient;
  float loss = 0;
  for (int update = 0; update < 600; ++update) {
    // The output is the input of two steps before.
    const Matrix inputs = random_matrix(kSteps * 16, 4, 1, p.rng);
    Matrix wanted = Matrix::Zero(inputs.rows(), 1);
    wanted.bottomRows(48) = inputs.col(0).head(48);
    loss = huber(p.network.forward(inputs, 16), wanted, kDelta, gradient);
    adam.step(p.network.weights, p.network.backward(inputs, gradient));
  }
  EXPECT_LT(loss, 0.005) << "with no memory it would be 0.1";
}

TEST(LongNetwork, OutputsGradientsAndAdamMatchPytorch) {
  Problem p({128, 128, 1});
  const Scratch scratch;
  const auto save = [&](const std::string& name, const auto& values) {
    scratch.write(name, {reinterpret_cast<const char*>(values.data()), sizeof(float) * values.size()});
  };
  save("weights", p.network.weights);
  save("inputs", p.inputs);
  save("wanted", p.wanted);
  Adam adam(p.network.weights.size(), 1e-3F);
  for (const std::string step : {"1", "2", "3"}) {
    Matrix d_outputs;
    const Matrix& outputs = p.network.forward(p.inputs, kBatch);
    save("outputs" + step, outputs);
    huber(outputs, p.wanted, kDelta, d_outputs);
    const Vector& gradient = p.network.backward(p.inputs, d_outputs);
    save("gradient" + step, gradient);
    adam.step(p.network.weights, gradient);
    save("weights" + step, p.network.weights);
  }
  fmt::print("{}", scratch.must({BINARY_DIR "/venv/bin/python", SOURCE_DIR "/tests/search/compare_with_pytorch.py"}));
}

}  // namespace
}  // namespace rvscout::nn
