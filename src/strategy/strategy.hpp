// What decides which program to run next.
#pragma once

#include <memory>

#include "coverage/outcome.hpp"
#include "coverage/tally.hpp"
#include "gen/draft.hpp"

namespace rvscout {

// Many programs may be in flight. They are observed in the order in which they were proposed.
// A strategy's choices depend only on its seed and on what it has observed.
class Strategy {
 public:
  Strategy() = default;
  Strategy(const Strategy&) = delete;
  Strategy& operator=(const Strategy&) = delete;
  virtual ~Strategy() = default;

  virtual Draft propose() = 0;
  // The tally already holds the outcome.
  virtual void observe(const Draft& /*draft*/, const Outcome& /*outcome*/) {}
};

// What a strategy may look at. All must outlive it.
struct Surroundings {
  const InstructionSet& set;
  const Drafter& drafter;
  const Tally& tally;
};

// The default comes first.
std::vector<std::string> strategy_names();
// Throws InputError for an unknown name.
std::unique_ptr<Strategy> make_strategy(std::string_view name, const Surroundings& surroundings, u64 seed);

}  // namespace rvscout
