// The HTML report, from a run that has just ended or from the folders of earlier ones.
#pragma once

#include "base/files.hpp"

namespace rvscout {

struct Results;
struct Review;

// Writes the page and its data file. `summary` and `curve` are the texts of the run's files.
void write_page(const Results& results, bool searched, const Review& review, const std::string& summary,
                const std::string& curve);

// The page of the first run, with the curves of all. Throws InputError.
std::string page_of(const std::vector<std::string>& runs);

}  // namespace rvscout
