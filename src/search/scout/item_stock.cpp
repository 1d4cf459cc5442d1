#include "search/scout/item_stock.hpp"

#include <algorithm>
#include <utility>

namespace rvscout {
namespace {

constexpr std::size_t kProvenRecipes = 32;
constexpr float kLeaderWaits = 8;  // The cycles of waiting that a leader is taken to add.

// Packs a merit above a place in the stock, so that sorting the numbers puts the best merit first.
// The low 32 bits give the place back.
u64 rank(float merit, std::size_t place) { return u64{~std::bit_cast<u32>(merit)} << 32 | place; }

}  // namespace

void ItemStock::appraise(Entry& entry) const {
  float most = -1;
  entry.promise = 0;
  for (const Trait trait : entry.traits) {
    const float promise = yields_.promise(trait);
    entry.promise += promise;
    entry.best = promise > most ? trait : entry.best;
    most = std::max(most, promise);
  }
  entry.merit = entry.promise / (costs_.of(entry.item) + (entry.leader ? costs_.of(*entry.leader) + kLeaderWaits : 0));
}

Recipe ItemStock::next_recipe(Rng& rng) const {
  constexpr Odds kMutation = 12;
  if (proven_.empty() || rng.one_in(5)) return Recipe::swarm(rng);
  return rng.pick(proven_).mixed(Recipe::swarm(rng), kMutation, rng);
}

void ItemStock::restock(unsigned packets, const Setting& setting, Rng& rng) {
  std::erase_if(entries_,
                [&](const Entry& entry) { return entry.leader && entry.leader->kind == Kind::halt && !setting.halts; });
  for (Entry& entry : entries_) appraise(entry);
  for (unsigned drafted = 0; drafted < packets || entries_.size() < Drafter::kPacketItems; ++drafted) {
    const Recipe recipe = next_recipe(rng);
    std::optional<Item> leader;
    for (const Item& item : drafter_.packet(recipe, rng).items) {
      if (item.kind == Kind::halt) {
        if (setting.halts) leader = item;
        continue;
      }
      Entry entry{item, std::exchange(leader, std::nullopt), own_traits(set_, item)};
      if (is_access(item) && item.seed % 4 == 0) leader = item;
      if (entry.leader) entry.traits[0] = sequence_trait(*entry.leader, item, true);
      appraise(entry);
      if (entry.merit < bar_ && drafted < packets) continue;
      entry.recipe = recipe;
      entries_.push_back(entry);
    }
  }

  std::vector<u64> order(entries_.size());
  for (std::size_t i = 0; i < order.size(); ++i) order[i] = rank(entries_[i].merit, i);
  std::ranges::sort(order);
  // Items that promise the same thing would each be worth less after the first.
  constexpr unsigned kBucketBits = 10;
  std::array<u8, bit(kBucketBits)> repeats{};
  for (u64& each : order) {
    Entry& entry = entries_[static_cast<u32>(each)];
    u8& before = repeats[entry.best.digest() >> (32 - kBucketBits)];
    entry.merit /= 1 + static_cast<float>(before);
    before += before < 255 ? 1 : 0;
    each = rank(entry.merit, static_cast<u32>(each));
  }
  std::ranges::sort(order);
  order.resize(std::min(order.size(), kRoom));
  spare_.clear();
  for (const u64 each : order) spare_.push_back(entries_[static_cast<u32>(each)]);
  entries_.swap(spare_);
  bar_ = entries_.size() == kRoom ? entries_.back().merit : 0;
}

ItemStock::Choice ItemStock::choose(Rng& rng) const {
  constexpr float kSpread = 1.4F;
  std::array<float, kKindCount> favour{};
  for (float& factor : favour) factor = 1 + kSpread * static_cast<float>(rng.unit() * rng.unit());
  std::array<u64, kRoom> order{};
  for (std::size_t i = 0; i < entries_.size(); ++i) {
    order[i] = rank(entries_[i].merit * favour[index_of(entries_[i].item.kind)], i);
  }
  Choice choice{};
  std::partial_sort(order.begin(), order.begin() + choice.size(), order.begin() + entries_.size());
  for (std::size_t i = 0; i < choice.size(); ++i) {
    choice[i] = order[i];
    std::swap(choice[i], choice[rng.below(i + 1)]);
  }
  return choice;
}

void ItemStock::remove(Choice choice, Rng& rng) {
  for (const u8 place : std::span(choice).first(4)) {
    (proven_.size() < kProvenRecipes ? proven_.emplace_back() : proven_[rng.below(kProvenRecipes)]) =
        entries_[place].recipe;
  }
  std::ranges::sort(choice, std::greater{});
  for (const u8 place : choice) {
    entries_[place] = entries_.back();
    entries_.pop_back();
  }
}

}  // namespace rvscout
