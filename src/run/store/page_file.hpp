// The files of a run's report, and how rvscout knows a page for its own.
#pragma once

#include "base/files.hpp"

namespace rvscout {

constexpr std::string_view kReportData = "report.json";
constexpr std::string_view kReportPage = "report.html";

// The page's last line, which shows whether it has been edited.
std::string seal_of(std::string_view page);

// Whether the file is a page that any version of rvscout wrote, and that is still as it was written.
bool is_page(const fs::path& path);

}  // namespace rvscout
