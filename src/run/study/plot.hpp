// Convergence curves as SVG.
#pragma once

#include "run/study/series.hpp"

namespace rvscout {

// The reachable points that each strategy leaves, against cycles, with a panel for each metric.
std::string plot(const TargetResults& results);

}  // namespace rvscout
