// What a run keeps for itself and for later ones, in one SQLite file. docs/runs.md describes its tables.
#pragma once

#include <functional>

#include "jobs/pool/pool.hpp"
#include "search/saved_model.hpp"

namespace rvscout {

constexpr std::string_view kStoreFile = "run.db";

struct StoredProgram {
  std::string elf;
  std::string draft;  // only the generator that made it can read it
  static StoredProgram of(const Job& job, JobLoader& loader, const Isa& isa);
};

// What any later version can start from.
struct Stored {
  TargetName target;
  std::string strategy;
  u64 cycles = 0;
  u64 covered = 0;
  SavedModel model;

  std::string generator;  // identifies the generator that made the drafts, and its target
  std::string features;   // the scenarios and knobs that the target allowed
  std::vector<StoredProgram> programs;
  bool model_lacks_names = false;  // The store has format 2.

  // The model with its lists of names, whichever format the store has. `profile` is that of the
  // target that will use it.
  [[nodiscard]] SavedModel model_for(const Profile& profile) const;
  // Sets `generator` and `features`.
  void identify(JobLoader& loader);
  // The programs that are still legal on the loader's target. Each comes as its draft if the loader
  // would make the same program of that, and otherwise as its bytes.
  [[nodiscard]] std::vector<Job> jobs(JobLoader& loader) const;
};

// What the build that wrote it needs in order to go on with the very same run.
struct Checkpoint {
  std::string target_digest;
  std::string rtl;      // identifies the simulator's build
  std::string options;  // in the command's own form
  std::map<std::string, std::string> pieces;
};

// A Stored and a Checkpoint on their way to the file. A program's number and a piece's name always stand for the same
// bytes, so those that the file holds already are neither made nor written again.
struct Snapshot {
  Stored stored;          // without its programs; an empty model leaves the file's as it is
  Checkpoint checkpoint;  // without its pieces
  std::vector<std::pair<u64, std::function<StoredProgram()>>> programs;
  std::map<std::string, std::function<std::string()>> pieces;
};

// Identifies the program that is running.
const std::string& digest_of_build();

// The file gets all of the snapshot, or stays as it was. Throws ToolError.
void write_store(const fs::path& run, const Snapshot& snapshot);
// Whether the folder's store is one that rvscout wrote, in any format.
bool is_store(const fs::path& run);
// Leaves any other file of that name alone.
void remove_store(const fs::path& run);
// These throw InputError.
Stored read_store(const fs::path& run);
Checkpoint read_checkpoint(const fs::path& run);
[[noreturn]] void refuse_to_resume(const fs::path& run, std::string_view reason);

}  // namespace rvscout
