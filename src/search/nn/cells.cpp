#include "search/nn/cells.hpp"

#include <cmath>

#include "base/vectorised.hpp"

namespace rvscout::nn::cells {
namespace {

// Eigen's is a rational function, with one division and no exponential.
float squash(float x) { return Eigen::numext::tanh(x); }
float sigmoid(float x) { return 0.5F + 0.5F * squash(0.5F * x); }

}  // namespace

VECTORISED void gru_reset(Index h, float* gates, const float* before, float* reset_state) {
#pragma omp simd
  for (Index j = 0; j < h; ++j) reset_state[j] = (gates[h + j] = sigmoid(gates[h + j])) * before[j];
}

VECTORISED void gru_update(Index h, float* gates, const float* before, float* after) {
#pragma omp simd
  for (Index j = 0; j < h; ++j) {
    const float z = gates[j] = sigmoid(gates[j]);
    const float c = gates[2 * h + j] = squash(gates[2 * h + j]);
    after[j] = before[j] + z * (c - before[j]);
  }
}

VECTORISED void gru_update_back(Index h, const float* gates, const float* before, const float* d_after, float* d_gates,
                                float* d_before) {
#pragma omp simd
  for (Index j = 0; j < h; ++j) {
    const float z = gates[j];
    const float c = gates[2 * h + j];
    d_gates[j] = d_after[j] * (c - before[j]) * z * (1 - z);
    d_gates[2 * h + j] = d_after[j] * z * (1 - c * c);
    d_before[j] += d_after[j] * (1 - z);
  }
}

VECTORISED void gru_reset_back(Index h, const float* gates, const float* before, const float* d_reset_state,
                               float* d_gates, float* d_before) {
#pragma omp simd
  for (Index j = 0; j < h; ++j) {
    const float r = gates[h + j];
    d_gates[h + j] = d_reset_state[j] * before[j] * r * (1 - r);
    d_before[j] += d_reset_state[j] * r;
  }
}

VECTORISED void lstm(Index h, float* gates, const float* cell_before, float* cell, float* squashed, float* after) {
#pragma omp simd
  for (Index j = 0; j < 3 * h; ++j) gates[j] = sigmoid(gates[j]);
#pragma omp simd
  for (Index j = 0; j < h; ++j) {
    const float g = gates[3 * h + j] = squash(gates[3 * h + j]);
    cell[j] = gates[h + j] * cell_before[j] + gates[j] * g;
  }
#pragma omp simd
  for (Index j = 0; j < h; ++j) after[j] = gates[2 * h + j] * (squashed[j] = squash(cell[j]));
}

VECTORISED void lstm_back(Index h, const float* gates, const float* cell_before, const float* squashed,
                          const float* d_after, float* d_cell, float* d_gates) {
#pragma omp simd
  for (Index j = 0; j < h; ++j) {
    const float i = gates[j];
    const float f = gates[h + j];
    const float o = gates[2 * h + j];
    const float g = gates[3 * h + j];
    const float d = d_cell[j] + d_after[j] * o * (1 - squashed[j] * squashed[j]);
    d_gates[j] = d * g * i * (1 - i);
    d_gates[h + j] = d * cell_before[j] * f * (1 - f);
    d_gates[2 * h + j] = d_after[j] * squashed[j] * o * (1 - o);
    d_gates[3 * h + j] = d * i * (1 - g * g);
    d_cell[j] = d * f;
  }
}

VECTORISED void add(Index size, float* sum, const float* more) {
#pragma omp simd
  for (Index j = 0; j < size; ++j) sum[j] += more[j];
}

VECTORISED void adam(Index size, float* weights, const float* gradient, float* mean, float* square, float rate,
                     float scale) {
  constexpr float kEpsilon = 1e-8F;
  // Keeps a moment whose gradient stays zero from decaying into slow, subnormal numbers.
  constexpr float kFloor = 1e-30F;
#pragma omp simd
  for (Index j = 0; j < size; ++j) {
    mean[j] += static_cast<float>(1 - kMeanDecay) * (gradient[j] - mean[j]) + kFloor;
    square[j] += static_cast<float>(1 - kSquareDecay) * (gradient[j] * gradient[j] - square[j]) + kFloor;
    weights[j] -= rate * mean[j] / (scale * std::sqrt(square[j]) + kEpsilon);
  }
}

}  // namespace rvscout::nn::cells
