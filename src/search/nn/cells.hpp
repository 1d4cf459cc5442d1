// The arithmetic between the products, one row of `h` units at a time. Gates come as sums and are
// replaced by their values. Each function picks its vector instructions at run time.
#pragma once

#include "search/nn/matrix.hpp"

namespace rvscout::nn::cells {

// z, r = sigmoid(x W + h U + b);  c = tanh(x W + (r * h) U + b);  h' = (1 - z) * h + z * c
void gru_reset(Index h, float* gates, const float* before, float* reset_state);
void gru_update(Index h, float* gates, const float* before, float* after);
// These compute the gradients of `gru_update` and `gru_reset`. Both add to `d_before`.
void gru_update_back(Index h, const float* gates, const float* before, const float* d_after, float* d_gates,
                     float* d_before);
void gru_reset_back(Index h, const float* gates, const float* before, const float* d_reset_state, float* d_gates,
                    float* d_before);

// i, f, o = sigmoid(x W + h U + b);  g = tanh(x W + h U + b);  c' = f * c + i * g;  h' = o * tanh(c')
void lstm(Index h, float* gates, const float* cell_before, float* cell, float* squashed, float* after);
// `d_cell` holds the gradient of the new cell on entry, and that of the old cell on return.
void lstm_back(Index h, const float* gates, const float* cell_before, const float* squashed, const float* d_after,
               float* d_cell, float* d_gates);

void add(Index size, float* sum, const float* more);

// `rate` and `scale` hold the corrections for the moments' start at zero.
constexpr double kMeanDecay = 0.9;
constexpr double kSquareDecay = 0.999;
void adam(Index size, float* weights, const float* gradient, float* mean, float* square, float rate, float scale);

}  // namespace rvscout::nn::cells
