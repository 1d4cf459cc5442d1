// What a person sees during and after a run.
#pragma once

#include "run/loop/campaign.hpp"

namespace rvscout {

// One line on standard error: rewritten in place on a terminal, and repeated now and then in a log.
class ProgressLine {
 public:
  explicit ProgressLine(const Campaign& campaign) : campaign_(campaign) {}
  void update();
  void erase();

 private:
  const Campaign& campaign_;
  bool terminal_ = isatty(STDERR_FILENO) != 0;
  double shown_at_ = 0;
  bool visible_ = false;
};

// The findings, the coverage, the largest holes, and what was not checked.
std::string closing_summary(const Campaign& campaign, bool searched);

}  // namespace rvscout
