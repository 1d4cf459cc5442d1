// Makes a draft smaller while a test still holds of it. Every candidate is bound afresh, and so is
// a legal program that ends.
#pragma once

#include <functional>

#include "gen/generator.hpp"

namespace rvscout {

class Shrinker {
 public:
  using Test = std::function<bool(const Draft&)>;

  // The test must hold of the draft. Once `spent` says so, nothing more is tried.
  Shrinker(Draft draft, Generator& generator, Test test, std::function<bool()> spent)
      : draft_(std::move(draft)), generator_(generator), test_(std::move(test)), spent_(std::move(spent)) {}

  // Removes packets and items. Fixes the values of the rest first, where that makes no difference.
  void cut();
  // Removes stalls, interrupts, resets and whatever else the items can do without.
  void calm();
  // Gives operands values that one instruction can load.
  void shorten_values();
  // Tries a plain addition in each item's place. `test` stands in for the usual one.
  void make_plain(const Test& test);

  // Makes the items' choices afresh, in the hope of less set-up.
  void reroll(unsigned times);
  // From now on, a change that fails the test gets this many more chances, with other timing and choices.
  void retime(unsigned chances) { chances_ = chances; }

  [[nodiscard]] const Draft& draft() const { return draft_; }

 private:
  // Keeps the change if it is one, and the test still holds.
  bool attempt(const std::function<void(Draft&)>& change);
  void for_each_item(const std::function<void(std::size_t packet, std::size_t index)>& visit);
  Draft varied(Draft draft);
  void pin();
  void drop_packets();
  void drop_items(std::size_t most);

  Draft draft_;
  Generator& generator_;
  Test test_;
  std::function<bool()> spent_;
  Rng rng_;
  unsigned chances_ = 0;
};

}  // namespace rvscout
