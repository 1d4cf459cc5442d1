// A strategy that drafts several packets for each place in a program, and keeps the best by some model.
#pragma once

#include <deque>

#include "nn/matrix.hpp"
#include "strategy/rarity.hpp"
#include "strategy/strategy.hpp"

namespace rvscout {

class Picky : public Strategy {
 public:
  Draft propose() final;
  void observe(const Draft& draft, const Outcome& outcome) final;

 protected:
  // A program's packets, as far as they ran.
  struct Lesson {
    nn::Matrix rows;
    std::vector<Trial> trials;
  };

  // `describe` fills rows of `width` numbers.
  Picky(const Surroundings& surroundings, u64 seed, nn::Index width, nn::Index drafts);

  virtual void describe(const Setting& setting, const Packet& packet, bool first, nn::View row) const = 0;
  virtual nn::Index choose(const nn::Matrix& rows, bool first) = 0;
  // There is a new lesson.
  virtual void learn() = 0;

  Rng rng_;
  Rarity rarity_;
  std::deque<Lesson> lessons_;

 private:
  const Drafter& drafter_;
  nn::Matrix rows_;
};

}  // namespace rvscout
