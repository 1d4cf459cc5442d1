// Finds out what a core implements, by probing it.
#pragma once

#include "design/attach/prober.hpp"

namespace rvscout {

// Lines of a target file. They hold only what the specification allows; the rest is in `suspects`.
struct Survey {
  std::string isa;
  std::vector<std::string> core;
  std::vector<std::string> csrs;
  std::vector<std::pair<u8, Wire>> interrupts;
  std::vector<std::string> suspects;
};

// `lines` may be interrupts. Nothing if the core does not run plain code.
std::optional<Survey> survey_core(Prober& prober, const std::vector<Wire>& lines, const std::optional<Isa>& declared);

}  // namespace rvscout
