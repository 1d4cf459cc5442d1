// A finding as files that outlive its run. docs/findings.md describes them.
#pragma once

#include "campaign/triage.hpp"

namespace rvscout {

constexpr std::string_view kFindingProgram = "program.elf";

void write_finding(const fs::path& dir, const Finding& finding, const Target& target, JobLoader& loader);

struct SavedFinding {
  TargetName target;
  std::string title;
};
// Throws InputError.
SavedFinding read_finding(const fs::path& dir);

}  // namespace rvscout
