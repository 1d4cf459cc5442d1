// The files that a run leaves. docs/runs.md describes them.
#pragma once

#include "run/loop/results.hpp"

namespace rvscout {

// `search` is null for directed programs.
void write_run_files(const Results& results, const Search* search);

}  // namespace rvscout
