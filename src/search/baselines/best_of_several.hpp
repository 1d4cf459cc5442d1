// A strategy that drafts several packets for each place in a program, and keeps the best by some model.
#pragma once

#include <deque>

#include "search/nn/matrix.hpp"
#include "search/rarity.hpp"
#include "search/strategy.hpp"

namespace rvscout {

class BestOfSeveral : public Strategy {
 public:
  Draft propose() final;
  void observe(const Draft& draft, const Outcome& outcome) final;

 protected:
  // A program's packets, as far as they ran.
  struct Lesson {
    nn::Matrix rows;
    std::vector<Trial> trials;
    void serialize(auto& archive) { archive(rows, trials); }
  };

  // `describe` fills rows of `width` numbers.
  BestOfSeveral(const Surroundings& surroundings, u64 seed, nn::Index width, nn::Index drafts);

  virtual void describe(const Setting& setting, const Packet& packet, bool first, nn::View row) const = 0;
  virtual nn::Index choose(const nn::Matrix& rows, bool first) = 0;
  // For each new lesson, `predict` records what the model expects of it, and then `learn` trains on it.
  virtual void predict(const Lesson& lesson) = 0;
  virtual void learn() = 0;
  void transfer(StateArchive& archive) override;
  // `predict` calls this with the rate that it expects of each of the lesson's packets.
  void record_rates(const Lesson& lesson, const nn::Vector& rates);

  Rng rng_;
  Rarity rarity_;
  std::deque<Lesson> lessons_;

 private:
  const Drafter& drafter_;
  nn::Matrix rows_;
};

}  // namespace rvscout
