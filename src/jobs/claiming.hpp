// Claims the files that an outside simulator left of each program that the run counts.
#pragma once

#include "jobs/queue.hpp"

namespace rvscout {

// As each job is taken, moves its files to `databases` or `failed`. The loader and the folder must
// outlive it.
std::unique_ptr<Queue> with_claiming(std::unique_ptr<Queue> queue, JobLoader& loader, OutputFolder& folder,
                                     fs::path dir);

}  // namespace rvscout
