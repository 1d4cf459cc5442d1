#include "options.hpp"

namespace rvscout {

void add_compare(CLI::App& /*app*/, int& /*status*/) {}

}  // namespace rvscout
