// The drafted items that promise most for their cycles. Recipes whose items get used are varied to
// draft more.
#pragma once

#include "search/scout/costs.hpp"
#include "search/scout/yields.hpp"

namespace rvscout {

class ItemStock {
 public:
  struct Entry {
    Item item;
    std::optional<Item> leader;  // a halt or an access that goes just before it, and catches it in flight
    OwnTraits traits;
    float promise = 0;
    float merit = 0;  // The promise for each cycle.
    Trait best;       // The trait that promises most.
    Recipe recipe;
  };
  using Choice = std::array<u8, Drafter::kPacketItems>;  // places in the stock

  // All the arguments must outlive the stock.
  ItemStock(const InstructionSet& set, const Drafter& drafter, const Yields& yields, const Costs& costs)
      : set_(set), drafter_(drafter), yields_(yields), costs_(costs) {}

  // Drafts at least this many packets' worth, and keeps the best of old and new.
  void restock(unsigned packets, const Setting& setting, Rng& rng);
  // Chooses good items, in random order. Chance favours some kinds over others.
  [[nodiscard]] Choice choose(Rng& rng) const;
  [[nodiscard]] const Entry& operator[](std::size_t place) const { return entries_[place]; }
  void remove(Choice choice, Rng& rng);

  void serialize(auto& archive) { archive(entries_, bar_, proven_); }

 private:
  static constexpr std::size_t kRoom = 64;

  void appraise(Entry& entry) const;
  [[nodiscard]] Recipe next_recipe(Rng& rng) const;

  const InstructionSet& set_;
  const Drafter& drafter_;
  const Yields& yields_;
  const Costs& costs_;
  std::vector<Entry> entries_;
  std::vector<Entry> spare_;
  float bar_ = 0;  // the least merit that found room last time
  std::vector<Recipe> proven_;
};

}  // namespace rvscout
