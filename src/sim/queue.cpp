#include "sim/pool.hpp"

namespace rvscout {

std::unique_ptr<Queue> open_queue(const Target& /*target*/, Simulator& simulator, const Simulator::Options& /*options*/,
                                  JobLoader& loader, const Cluster& /*cluster*/, unsigned workers) {
  return std::make_unique<Pool>(simulator, loader, workers);
}

}  // namespace rvscout
