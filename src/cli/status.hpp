// How a command ends.
#pragma once

namespace rvscout {

enum ExitStatus : int { kClean = 0, kFindings = 1, kBadInput = 2, kToolFailed = 3, kCutShort = kToolFailed };

}  // namespace rvscout
