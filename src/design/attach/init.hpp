// Works out a target file for a core.
#pragma once

#include "design/target/target.hpp"

namespace rvscout {

struct Proposal {
  std::string text;
  std::vector<std::string> missing;   // what the user must fill in before it can run
  std::vector<std::string> suspects;  // behaviour that the specification does not allow
};

// `rtl` has absolute paths, and the text has them relative to `path`. `ties` overrule the guesses.
// Throws InputError if Verilator refuses the RTL.
Proposal propose_target(Rtl rtl, const fs::path& path, const std::map<std::string, u64>& ties,
                        const std::optional<Isa>& declared);

}  // namespace rvscout
