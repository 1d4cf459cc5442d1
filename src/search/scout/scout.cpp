#include "search/scout/scout.hpp"

#include <algorithm>

#include "search/state.hpp"

namespace rvscout {

// No decision may read a clock, so the number of points stands in for what a cycle costs.
Scout::Effort Scout::effort_for(const Tally& tally) {
  const u64 points = tally.code().total;
  if (points < 8'000) return {8, 2, 4};
  return points < 100'000 ? Effort{16, 4, 2} : Effort{64, 8, 1};
}

Scout::Scout(const Surroundings& surroundings, u64 seed, Parts parts)
    : surroundings_(surroundings),
      parts_(parts),
      effort_(effort_for(surroundings.tally)),
      rng_(Rng::stream(seed, 0)),
      fingerprinter_(surroundings.profile.set(), surroundings.drafter),
      rarity_(surroundings.tally),
      yields_(rarity_, parts.uncertainty),
      stock_(surroundings.profile.set(), surroundings.drafter, yields_, costs_),
      forecaster_(fingerprinter_, surroundings.tally, rarity_, parts.forecaster, rng_) {}

std::span<const Trait> Scout::traits_of(const Setting& setting, std::span<const Packet> packets) {
  traits_.clear();
  for (const Packet& packet : packets) {
    for (const Item& item : packet.items) {
      const OwnTraits own = own_traits(surroundings_.profile.set(), item);
      traits_.insert(traits_.end(), own.begin(), own.end());
    }
    add_context_traits(setting, packet, traits_);
  }
  return traits_;
}

// One candidate has slow accesses. Waits on fetches slow everything down, and so are offered less often.
Stalls Scout::draw_stalls(std::size_t candidate) {
  Recipe recipe = Recipe::swarm(rng_);
  if (candidate == 1) recipe[Knob::long_stall] = recipe[Knob::data_stall] = 200;
  if (!rng_.one_in(4)) recipe[Knob::fetch_stall] = 0;
  return surroundings_.drafter.stalls(recipe, rng_);
}

Packet Scout::next_packet(const Setting& setting, bool first) {
  stock_.restock(effort_.drafts, setting, rng_);
  const std::size_t count = effort_.candidates;
  std::vector<ItemStock::Choice> choices(count);
  std::vector<Packet> packets(count);
  std::vector<Summary> summaries(count);
  std::vector<float> worth(count);
  for (std::size_t i = 0; i < count; ++i) {
    choices[i] = stock_.choose(rng_);
    packets[i].stalls = draw_stalls(i);
    for (const u8 place : choices[i]) {
      if (stock_[place].leader) packets[i].items.push_back(*stock_[place].leader);
      packets[i].items.push_back(stock_[place].item);
      worth[i] += stock_[place].promise;
    }
    traits_.clear();
    add_context_traits(setting, packets[i], traits_);
    for (const Trait trait : traits_) worth[i] += yields_.promise(trait);
    worth[i] *= static_cast<float>(rarity_.samples() + 1);
    summaries[i] = summarise(setting, packets[i], first);
  }
  std::vector<float> own_worth = worth;  // This leaves out the value of what may follow.
  if (parts_.network) {
    const std::vector<Forecaster::Forecast> forecasts = forecaster_.forecast(packets, summaries);
    constexpr float kPointsWeight = 0.7F;
    constexpr float kValueWeight = 2;
    float mean = 0;
    for (const Forecaster::Forecast& forecast : forecasts) mean += forecast.value / static_cast<float>(count);
    for (std::size_t i = 0; i < count; ++i) {
      own_worth[i] += kPointsWeight * forecasts[i].points;
      worth[i] += kPointsWeight * forecasts[i].points + kValueWeight * (forecasts[i].value - mean);
    }
  }
  for (std::size_t i = 0; i < count; ++i) worth[i] /= costs_.of(summaries[i]);
  const std::size_t best = std::ranges::max_element(worth) - worth.begin();
  if (parts_.network) forecaster_.choose(best);
  expectations_.back().push_back({own_worth[best], costs_.of(summaries[best])});
  stock_.remove(choices[best], rng_);
  return std::move(packets[best]);
}

Draft Scout::propose() {
  const Drafter& drafter = surroundings_.drafter;
  const std::optional<u64> length = surroundings_.program_cycles;
  const auto note = [&](const Setting& setting, std::span<const Packet> packets) {
    for (const Trait trait : traits_of(setting, packets)) yields_.propose(trait);
  };
  const std::vector<Expectation>& expected = expectations_.emplace_back();
  // Coverage does not show every bug. So as the run goes on, up to half of the programs are unguided.
  constexpr u64 kHalfUnguidedAt = 2000;
  if (!length && rng_.below(2 * kHalfUnguidedAt) < std::min(proposed_++, kHalfUnguidedAt)) {
    Draft draft = drafter.program([&] { return Recipe::swarm(rng_); }, rng_);
    note(draft.setting, draft.packets);
    return draft;
  }
  Draft draft{drafter.setting(Recipe::swarm(rng_), rng_)};
  forecaster_.begin_program();
  const auto goes_on = [&](float cycles) {
    const auto packets = static_cast<float>(draft.packets.size());
    if (!length) return packets < Drafter::kProgramPackets;
    return packets == 0 || stretch_ * cycles * (1 + 0.5F / packets) < static_cast<float>(*length);
  };
  float cycles = 0;
  while (goes_on(cycles)) {
    const Packet& packet = draft.packets.emplace_back(next_packet(draft.setting, draft.packets.empty()));
    cycles += expected.back().cycles;
    note(draft.setting, {&packet, 1});
  }
  return draft;
}

Scout::Expectation Scout::sum(std::span<const Expectation> packets) {
  Expectation all;
  for (const Expectation& packet : packets) all = {all.worth + packet.worth, all.cycles + packet.cycles};
  return all;
}

void Scout::observe(const Draft& draft, const Outcome& outcome) {
  const std::vector<Expectation> expected = std::move(expectations_.front());
  expectations_.pop_front();
  if (surroundings_.program_cycles && !outcome.failure) {
    constexpr float kRate = 0.25F;
    stretch_ += kRate * (static_cast<float>(outcome.cycles) / sum(expected).cycles - stretch_);
  }
  std::vector<Summary> summaries;
  for (const Packet& packet : draft.packets) summaries.push_back(summarise(draft.setting, packet, summaries.empty()));
  std::vector<Forecaster::Step> steps;
  for_each_sample(draft, outcome, [&](std::size_t first, std::size_t count, const PacketOutcome& result) {
    const u64 sample = rarity_.add(result);
    if (first + count <= expected.size()) {
      const Expectation hoped = sum(std::span(expected).subspan(first, count));
      record({"worth of a sample", hoped.worth, rarity_.worth(sample)});
      record({"cycles of a sample", hoped.cycles, static_cast<float>(result.cycles)});
    }
    yields_.observe(sample, traits_of(draft.setting, std::span(draft.packets).subspan(first, count)));
    costs_.observe(std::span(summaries).subspan(first, count), result.cycles);
    steps.resize(first + count, {sample, 1 / static_cast<float>(count), &result.hits});
  });
  // What a failure cut off is still untried.
  const auto unreached = std::span(draft.packets).subspan(std::min(steps.size() + 1, draft.packets.size()));
  for (const Trait trait : traits_of(draft.setting, unreached)) yields_.withdraw(trait);
  yields_.settle();
  if (!parts_.network) return;
  forecaster_.observe(std::span(draft.packets).first(steps.size()), summaries, steps);
  if (++observed_ % effort_.programs_per_update == 0) forecaster_.train(rng_);
}

void Scout::transfer(StateArchive& archive) {
  archive(rng_, rarity_, yields_, costs_, stock_, forecaster_, expectations_, proposed_, observed_, stretch_);
}

SavedModel Scout::save() const {
  SavedModel model;
  yields_.save(model, op_names(surroundings_.profile.set()));
  costs_.save(model);
  forecaster_.save(model);
  return model;
}

void Scout::load(const SavedModel& model) {
  const Names ops = op_names(surroundings_.profile.set());
  yields_.load(model, ops);
  costs_.load(model);
  forecaster_.load(model, model.list("ops") == ops && model.list("sorts") == Trait::sort_names());
}

}  // namespace rvscout
