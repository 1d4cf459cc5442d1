// A study's results as tables. docs/study.md describes them.
#pragma once

#include "base/output_folder.hpp"
#include "run/study/series.hpp"

namespace rvscout {

constexpr auto kTableFiles = std::to_array<std::string_view>({"coverage.csv", "goals.csv", "curves.csv", "study.md"});

// Writes those files. Returns the Markdown.
std::string write_tables(const std::vector<TargetResults>& all, OutputFolder& folder);

}  // namespace rvscout
