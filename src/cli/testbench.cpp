#include "options.hpp"

namespace rvscout {

void add_testbench(CLI::App& /*app*/, int& /*status*/) {}

}  // namespace rvscout
