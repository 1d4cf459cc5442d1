#include "search/baselines/best_of_several.hpp"

#include "search/state.hpp"

namespace rvscout {

BestOfSeveral::BestOfSeveral(const Surroundings& surroundings, u64 seed, nn::Index width, nn::Index drafts)
    : rng_(Rng::stream(seed, 0)), rarity_(surroundings.tally), drafter_(surroundings.drafter), rows_(drafts, width) {}

Draft BestOfSeveral::propose() {
  Draft draft{drafter_.setting(Recipe::swarm(rng_), rng_)};
  std::vector<Packet> candidates(rows_.rows());
  while (draft.packets.size() < Drafter::kProgramPackets) {
    const bool first = draft.packets.empty();
    for (nn::Index i = 0; i < rows_.rows(); ++i) {
      candidates[i] = drafter_.packet(Recipe::swarm(rng_), rng_);
      describe(draft.setting, candidates[i], first, rows_.row(i));
    }
    draft.packets.push_back(std::move(candidates[choose(rows_, first)]));
  }
  return draft;
}

void BestOfSeveral::observe(const Draft& draft, const Outcome& outcome) {
  constexpr std::size_t kRemembered = 1024;
  Lesson lesson{{}, rarity_.add(draft, outcome)};
  if (lesson.trials.empty()) return;
  lesson.rows.resize(std::ssize(lesson.trials), rows_.cols());
  for (nn::Index t = 0; t < lesson.rows.rows(); ++t)
    describe(draft.setting, draft.packets[t], t == 0, lesson.rows.row(t));
  predict(lesson);
  lessons_.push_back(std::move(lesson));
  if (lessons_.size() > kRemembered) lessons_.pop_front();
  learn();
}

void BestOfSeveral::record_rates(const Lesson& lesson, const nn::Vector& rates) {
  for (nn::Index t = 0; t < rates.size(); ++t)
    record({"worth of a packet for its cycles", rates[t], rarity_.rate(lesson.trials[t])});
}

void BestOfSeveral::transfer(StateArchive& archive) { archive(rng_, rarity_, lessons_); }

}  // namespace rvscout
