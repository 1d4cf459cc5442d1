#include "options.hpp"

namespace rvscout {

void add_coverage(CLI::App& /*app*/, int& /*status*/) {}

}  // namespace rvscout
