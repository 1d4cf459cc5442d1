// A study's results as tables. docs/study.md describes them.
#pragma once

#include "study/results.hpp"

namespace rvscout {

// Writes study.md and the CSV files. Returns the Markdown.
std::string write_tables(const std::vector<Results>& all, const fs::path& dir);

}  // namespace rvscout
