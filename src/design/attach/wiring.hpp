// Guesses what a core's ports are for, from their names, widths and directions.
#pragma once

#include "design/target/target.hpp"
#include "harness/abi.hpp"

namespace rvscout {

struct Wiring {
  Ports ports;                       // without interrupts
  std::vector<Wire> interrupts;      // single bits that may be interrupt lines
  std::vector<std::string> others;   // inputs that nothing is known of
  std::vector<std::string> missing;  // keys that the user must fill in
};

Wiring guess_wiring(const std::vector<harness::Port>& ports);

// As a target file writes it.
std::string to_text(const Wire& wire);

}  // namespace rvscout
