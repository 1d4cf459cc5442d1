#include "search/strategy.hpp"

#include <sstream>

#include "base/error.hpp"
#include "search/baselines/comparators.hpp"
#include "search/paper/rlgru_lstm.hpp"
#include "search/scout/scout.hpp"
#include "search/state.hpp"

namespace rvscout {
namespace {

// Takes each packet's recipe from a function, and learns nothing.
template <Recipe (*Next)(Rng&)>
class Unguided final : public Strategy {
 public:
  Unguided(const Surroundings& surroundings, u64 seed) : drafter_(surroundings.drafter), seed_(seed) {}

  Draft propose() override {
    Rng rng = Rng::stream(seed_, proposed_++);
    return drafter_.program([&] { return Next(rng); }, rng);
  }

 private:
  void transfer(StateArchive& archive) override { archive(proposed_); }

  const Drafter& drafter_;
  u64 seed_;
  u64 proposed_ = 0;
};

Recipe uniform(Rng& /*rng*/) { return Recipe::uniform(); }

template <class Kind>
std::unique_ptr<Strategy> make(const Surroundings& surroundings, u64 seed) {
  return std::make_unique<Kind>(surroundings, seed);
}

template <Scout::Parts Parts>
std::unique_ptr<Strategy> make_scout(const Surroundings& surroundings, u64 seed) {
  return std::make_unique<Scout>(surroundings, seed, Parts);
}

struct Named {
  std::string_view name;
  std::unique_ptr<Strategy> (*make)(const Surroundings&, u64);
};

constexpr auto kStrategies = std::to_array<Named>({
    {"scout", make_scout<Scout::Parts{}>},
    {"swarm", make<Unguided<Recipe::swarm>>},
    {"random", make<Unguided<uniform>>},
    {"rlgru-lstm", make<RlGruLstm>},
    {"ga", make_genetic},
    {"svm", make_svm},
    {"rnn", make_rnn},
    {"gru-lstm", make_gru_lstm},
    {"linear", make_linear},
    {"scout-no-uncertainty", make_scout<Scout::Parts{.uncertainty = false}>},
    {"scout-no-network", make_scout<Scout::Parts{.network = false}>},
    {"scout-no-fingerprints", make_scout<Scout::Parts{.forecaster = {.fingerprints = false}}>},
    {"scout-no-recurrence", make_scout<Scout::Parts{.forecaster = {.recurrence = false}}>},
    {"scout-no-value", make_scout<Scout::Parts{.forecaster = {.value = false}}>},
});

}  // namespace

std::string Strategy::state() {
  std::ostringstream stream;
  cereal::BinaryOutputArchive writer(stream);
  StateArchive archive(writer);
  transfer(archive);
  return std::move(stream).str();
}

void Strategy::restore(std::string state) {
  std::istringstream stream(std::move(state));
  cereal::BinaryInputArchive reader(stream);
  StateArchive archive(reader);
  transfer(archive);
}

std::vector<std::string> strategy_names() {
  std::vector<std::string> names(kStrategies.size());
  std::ranges::transform(kStrategies, names.begin(), [](const Named& each) { return std::string(each.name); });
  return names;
}

std::unique_ptr<Strategy> make_strategy(std::string_view name, const Surroundings& surroundings, u64 seed) {
  const auto* found = std::ranges::find(kStrategies, name, &Named::name);
  if (found == kStrategies.end()) throw InputError("there is no strategy `{}`", name);
  return found->make(surroundings, seed);
}

}  // namespace rvscout
