// The verdicts of `check`, for a CI system.
#pragma once

#include <optional>
#include <vector>

#include "check/checker/failure.hpp"

namespace rvscout {

struct JunitCase {
  double ended = 0;  // in seconds from the start
  std::optional<Failure> failure;
};

// The programs past the last verdict count as skipped.
std::string to_junit(const std::string& target, const std::vector<std::string>& programs,
                     const std::vector<JunitCase>& verdicts);

}  // namespace rvscout
