// A finding as files that outlive its run. docs/findings.md describes them.
#pragma once

#include "base/output_folder.hpp"
#include "run/findings/triage.hpp"

namespace rvscout {

constexpr std::string_view kFindingProgram = "program.elf";
// In the order in which they are written. The last makes the folder a finding's.
constexpr auto kFindingFiles = std::to_array<std::string_view>(
    {"original.elf", "finding.txt", kFindingProgram, "program.S", "program.schedule", "finding.json"});

// Into the finding's own folder within the run's.
void write_finding(OutputFolder& run, const Finding& finding, const Target& target, JobLoader& loader);

struct SavedFinding {
  TargetName target;
  std::string title;
};
// Throws InputError.
SavedFinding read_finding(const fs::path& dir);

}  // namespace rvscout
