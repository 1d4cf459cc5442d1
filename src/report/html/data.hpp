// The data that a page is drawn from. docs/report.md describes its file, and web/points.js reads its points.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <span>

#include "base/files.hpp"
#include "coverage/holes/holes.hpp"
#include "run/store/page_file.hpp"

namespace rvscout {

// What every run has. `summary` is that of summary.json, and `curve` the text of curve.csv. Each
// finding's text is read from the folder. `witnesses` has a program's number for each point, or all ones.
nlohmann::json report_data(const fs::path& run, nlohmann::json summary, const std::string& curve,
                           const Inventory& inventory, const std::vector<HoleGroup>& holes,
                           std::span<const u32> witnesses);

// On one line. Bytes that are not UTF-8 become U+FFFD.
std::string to_text(const nlohmann::json& data);

// Throws InputError.
nlohmann::json read_report_data(const fs::path& path);

}  // namespace rvscout
