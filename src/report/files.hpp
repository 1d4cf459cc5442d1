// The files that a run leaves. docs/runs.md describes them.
#pragma once

#include "run/loop/campaign.hpp"

namespace rvscout {

// `search` is null for directed programs.
void write_run_files(const Campaign& campaign, const Search* search);

}  // namespace rvscout
