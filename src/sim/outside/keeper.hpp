// What is kept of an outside simulator's files. A worker cannot know whether its program will
// count, so it leaves them unclaimed, and the run claims those of the programs that it counts.
#pragma once

#include "sim/queue.hpp"

namespace rvscout {

// Each takes the simulator's folder.
fs::path unclaimed(const fs::path& dir, const Program& program);
// Moves a database, or a failed program's whole folder.
void leave_unclaimed(const fs::path& dir, const Program& program, const fs::path& files);
// Makes ready for the programs' files, and removes those that an earlier run left unclaimed.
void lend_for_programs(OutputFolder& folder, const fs::path& dir);
// Removes the files of programs that are unclaimed or were cut short.
void forget_programs(OutputFolder& folder, const fs::path& dir);
// The folders in `databases` and `failed` that have a program's name.
std::vector<fs::path> claimed_folders(const fs::path& dir);

// As each job is taken, moves its files to `databases` or `failed`. The loader and the folder must
// outlive it.
std::unique_ptr<Queue> with_keeper(std::unique_ptr<Queue> queue, JobLoader& loader, OutputFolder& folder, fs::path dir);

}  // namespace rvscout
