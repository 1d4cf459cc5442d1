// What a person sees during and after a run.
#pragma once

#include "run/loop/results.hpp"

namespace rvscout {

// One line on standard error: rewritten in place on a terminal, and repeated now and then in a log.
class ProgressLine {
 public:
  explicit ProgressLine(const Results& results) : results_(results) {}
  void update();
  void erase();

 private:
  const Results& results_;
  bool terminal_ = isatty(STDERR_FILENO) != 0;
  double shown_at_ = 0;
  bool visible_ = false;
};

// The findings, the coverage, the largest holes, and what was not checked.
std::string closing_summary(const Results& results, bool searched);

}  // namespace rvscout
