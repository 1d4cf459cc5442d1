// `ga`: a steady-state genetic algorithm over recipes, with tournaments and uniform crossover.
#include <algorithm>
#include <deque>

#include "search/baselines/comparators.hpp"
#include "search/rarity.hpp"
#include "search/state.hpp"

namespace rvscout {
namespace {

constexpr std::size_t kPopulation = 64;
constexpr u64 kImmigrantOneIn = 10;
constexpr Odds kCrossover = 128;
constexpr Odds kMutation = 24;

class Genetic final : public Strategy {
 public:
  Genetic(const Surroundings& surroundings, u64 seed)
      : drafter_(surroundings.drafter), rng_(Rng::stream(seed, 0)), rarity_(surroundings.tally) {}

  Draft propose() override {
    std::vector<Recipe>& recipes = in_flight_.emplace_back();
    return drafter_.program([&] { return recipes.emplace_back(breed()); }, rng_);
  }

  void observe(const Draft& draft, const Outcome& outcome) override {
    const std::vector<Trial> trials = rarity_.add(draft, outcome);
    for (std::size_t i = 0; i < trials.size(); ++i)
      population_.insert(population_.begin(), {in_flight_.front()[i], trials[i]});
    in_flight_.pop_front();
    for (Member& member : population_) member.fitness = rarity_.rate(member.trial);
    std::ranges::stable_sort(population_, std::greater{}, &Member::fitness);
    population_.resize(std::min<std::size_t>(population_.size(), kPopulation));
  }

 private:
  struct Member {
    Recipe recipe;
    Trial trial;
    float fitness = 0;
  };

  void transfer(StateArchive& archive) override { archive(rng_, rarity_, population_, in_flight_); }

  // Picks the fitter of two random members.
  const Recipe& parent() {
    return population_[std::min(rng_.below(population_.size()), rng_.below(population_.size()))].recipe;
  }

  Recipe breed() {
    const Recipe fresh = Recipe::swarm(rng_);
    if (population_.empty() || rng_.one_in(kImmigrantOneIn)) return fresh;
    const Recipe& mother = parent();
    return mother.mixed(parent(), kCrossover, rng_).mixed(fresh, kMutation, rng_);
  }

  const Drafter& drafter_;
  Rng rng_;
  Rarity rarity_;
  std::vector<Member> population_;  // The fittest member comes first.
  std::deque<std::vector<Recipe>> in_flight_;
};

}  // namespace

std::unique_ptr<Strategy> make_genetic(const Surroundings& surroundings, u64 seed) {
  return std::make_unique<Genetic>(surroundings, seed);
}

}  // namespace rvscout
