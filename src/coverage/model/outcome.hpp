// What running one program gave.
#pragma once

#include "check/checker/checker.hpp"
#include "coverage/model/hit_set.hpp"

namespace rvscout {

// Start code counts with the first packet, and end code with the last.
struct PacketOutcome {
  u64 cycles = 0;
  HitSet hits;  // empty for a packet that failed or was never reached
};

struct Outcome {
  u64 cycles = 0;
  u64 instructions = 0;  // that were compared. With no trace, those are the stores that the bus showed.
  std::vector<PacketOutcome> packets;
  std::vector<u64> counts;  // of the simulator's points, if exact counts were asked for
  std::optional<Failure> failure;
  Unchecked unchecked;
  bool cut_short = false;  // by the budget, so that there is no verdict
};

}  // namespace rvscout
