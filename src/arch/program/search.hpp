// Finds the programs in folders.
#pragma once

#include "base/files.hpp"

namespace rvscout {

struct FoundPrograms {
  std::vector<std::string> programs;
  std::vector<std::string> others;  // the files and folders that were passed over
};

// Whether to pass over an entry that lies below a named folder.
using IsShunned = std::function<bool(const fs::path& named, const fs::path& entry)>;

// Takes each named file as it is, and looks through each named folder and all below it, in the order
// of their names. Throws InputError if a named folder has no program, or if something that may be one
// cannot be read.
FoundPrograms find_programs(const std::vector<std::string>& named, const IsShunned& is_shunned);

}  // namespace rvscout
