// The report of a run that has no report.json, from its other files.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "base/files.hpp"

namespace rvscout {

// It needs summary.json, curve.csv and holes.txt. Throws InputError.
nlohmann::json older_run_data(const fs::path& run);

}  // namespace rvscout
