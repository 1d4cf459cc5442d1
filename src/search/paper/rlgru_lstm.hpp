// The method of Ouyang and Yan, as published. docs/learning.md lists what we had to choose.
#pragma once

#include <deque>

#include "search/fingerprint.hpp"
#include "search/nn/network.hpp"
#include "search/nn/training.hpp"
#include "search/strategy.hpp"

namespace rvscout {

class RlGruLstm final : public Strategy {
 public:
  static constexpr std::size_t kPretrainingPrograms = 32;
  static constexpr u64 kUpdatesPerCopy = 10;

  RlGruLstm(const Surroundings& surroundings, u64 seed);

  Draft propose() override;
  void observe(const Draft& draft, const Outcome& outcome) override;

  // The class weights that it has come to, and what it predicts of a program's coverage, in percent.
  [[nodiscard]] Recipe recipe() const { return recipe_after({}); }
  [[nodiscard]] float predict(const Draft& draft);
  [[nodiscard]] bool networks_agree() const { return learning_.weights == target_.weights; }

 private:
  // A change holds -1, 0 or 1 for each class, to lower, keep or raise its weight.
  using Change = std::array<float, kKindCount>;
  struct Sample {
    nn::Matrix fingerprints;  // one row a packet
    nn::Vector coverage;      // The coverage at the end of each packet.
    void serialize(auto& archive) { archive(fingerprints, coverage); }
  };

  void transfer(StateArchive& archive) override;
  [[nodiscard]] Recipe recipe_after(const Change& change) const;
  [[nodiscard]] nn::Matrix fingerprints(const Draft& draft) const;
  [[nodiscard]] nn::Vector coverage(const Outcome& outcome) const;
  void draw_batch();
  void descend(const nn::Matrix& wanted);
  void pretrain();
  void reinforce();
  void reward(const Change& change, float coverage);

  const Drafter& drafter_;
  const Tally& tally_;
  Fingerprinter fingerprinter_;
  Rng rng_;
  nn::Network learning_;
  nn::Network target_;
  nn::Adam adam_;

  std::array<float, kKindCount> log_weights_{};
  std::deque<Change> in_flight_;
  std::deque<Sample> samples_;
  float previous_coverage_ = 0;
  bool pretrained_ = false;
  u64 updates_ = 0;

  nn::Matrix batch_inputs_;
  nn::Matrix batch_coverage_;
  nn::Matrix gradient_;
};

}  // namespace rvscout
