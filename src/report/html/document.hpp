// The report as one file: the parts in web/, around the data of some runs.
#pragma once

#include <string>
#include <vector>

#include "base/files.hpp"

namespace rvscout {

struct PageRun {
  std::string folder;  // as the user named it
  std::string data;    // as JSON
};

// The page is about the first run. Of the others, it needs only the summary and the curve.
std::string to_page(const std::vector<PageRun>& runs);

}  // namespace rvscout
