// What decides which program to run next.
#pragma once

#include <memory>
#include <utility>

#include "coverage/model/outcome.hpp"
#include "coverage/model/tally.hpp"
#include "gen/draft.hpp"
#include "search/insights.hpp"
#include "search/saved_model.hpp"

namespace rvscout {

class StateArchive;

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

  // What a later run can start from. `load` comes before the first proposal.
  [[nodiscard]] virtual SavedModel save() const { return {}; }
  virtual void load(const SavedModel& /*model*/) {}

  // Returns all that its later choices depend on. A new strategy of the same name, seed and surroundings
  // that is given this goes on exactly as this one would.
  [[nodiscard]] std::string state();
  void restore(std::string state);

  // What it had expected of the programs that it has observed since the last call.
  std::vector<Prediction> take_predictions() { return std::exchange(predictions_, {}); }

 protected:
  // Names every member that lasts from one call to the next.
  virtual void transfer(StateArchive& archive) = 0;
  void record(const Prediction& prediction) { predictions_.push_back(prediction); }

 private:
  std::vector<Prediction> predictions_;
};

// What a strategy may look at. Everything named here must outlive the strategy.
struct Surroundings {
  const Profile& profile;
  const Drafter& drafter;
  const Tally& tally;
  std::optional<u64> program_cycles;  // how long `scout` should make its programs
};

// Passes `visit` each sample of coverage that came before any failure, as its first packet, its
// number of packets and what they hit. A sample is one packet, or else the whole program.
template <class Visit>
void for_each_sample(const Draft& draft, const Outcome& outcome, Visit&& visit) {
  const std::size_t count = outcome.packets.size() == 1 ? draft.packets.size() : 1;
  for (std::size_t i = 0; i < outcome.packets.size() && !outcome.packets[i].hits.words.empty(); ++i) {
    visit(i, count, outcome.packets[i]);
  }
}

// The default strategy comes first in the list.
std::vector<std::string> strategy_names();
// Throws InputError for an unknown name.
std::unique_ptr<Strategy> make_strategy(std::string_view name, const Surroundings& surroundings, u64 seed);

}  // namespace rvscout
