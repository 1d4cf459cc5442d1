// What a run keeps for later ones, in one SQLite file. docs/runs.md describes its tables.
#pragma once

#include "sim/pool.hpp"
#include "strategy/saved_model.hpp"

namespace rvscout {

constexpr std::string_view kStoreFile = "run.db";

struct Stored {
  TargetName target;
  std::string strategy;
  u64 cycles = 0;
  u64 covered = 0;
  SavedModel model;

  struct Kept {
    std::string elf;
    std::string draft;  // only the generator that made it can read it
  };
  std::string generator;  // identifies that generator, and its target
  std::string features;   // the scenarios and knobs that the target allowed
  std::vector<Kept> programs;

  void keep(const Job& job, JobLoader& loader, const Isa& isa);
  // Those that are still legal on the loader's target: as drafts if it would make the same
  // programs of them, and else as they are.
  [[nodiscard]] std::vector<Job> jobs(JobLoader& loader) const;
};

// The file is whole or absent. Throws ToolError.
void write_store(const fs::path& run, const Stored& stored);
// Throws InputError.
Stored read_store(const fs::path& run);

}  // namespace rvscout
