// The methods that the paper compares with its own, and a linear model. All draft with `swarm`'s
// recipes and seek what `scout` does, rare points for each cycle, so that they differ only in method.
#pragma once

#include "search/strategy.hpp"

namespace rvscout {

std::unique_ptr<Strategy> make_genetic(const Surroundings& surroundings, u64 seed);
std::unique_ptr<Strategy> make_svm(const Surroundings& surroundings, u64 seed);
std::unique_ptr<Strategy> make_rnn(const Surroundings& surroundings, u64 seed);
std::unique_ptr<Strategy> make_gru_lstm(const Surroundings& surroundings, u64 seed);
std::unique_ptr<Strategy> make_linear(const Surroundings& surroundings, u64 seed);

}  // namespace rvscout
