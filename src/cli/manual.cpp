#include "options.hpp"

namespace rvscout {

void add_manual(CLI::App& /*app*/) {}

}  // namespace rvscout
