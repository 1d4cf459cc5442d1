// Reads the `.f` file lists that simulators take.
#pragma once

#include "design/target/target.hpp"

namespace rvscout {

// Adds the list's files, folders and macros to `rtl`, with absolute paths. Its paths are relative
// to `base`: the current folder for `-f`, and the list's own for `-F`. Throws InputError.
void read_file_list(const fs::path& list, const fs::path& base, Rtl& rtl);

}  // namespace rvscout
