#include "options.hpp"

namespace rvscout {

void add_report(CLI::App& /*app*/, int& /*status*/) {}

}  // namespace rvscout
