#include "options.hpp"

namespace rvscout {

void add_worker(CLI::App& /*app*/, int& /*status*/) {}

}  // namespace rvscout
