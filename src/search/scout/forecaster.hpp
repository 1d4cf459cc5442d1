// What the recurrent network expects of a packet, given those before it in the program: which rare
// points it will hit, and what the state that it leaves behind is worth.
//
// It takes one step a packet. Each of its outputs but the last follows one rare point, until that
// becomes common. The last is the value, which a target network bootstraps.
#pragma once

#include <deque>

#include "search/fingerprint.hpp"
#include "search/nn/network.hpp"
#include "search/nn/training.hpp"
#include "search/rarity.hpp"
#include "search/saved_model.hpp"
#include "search/summary.hpp"

namespace rvscout {

class Forecaster {
 public:
  struct Parts {
    bool fingerprints = true;
    bool recurrence = true;
    bool value = true;
  };
  // A packet that has run.
  struct Step {
    u64 sample = 0;
    float share = 1;  // The packet's share of the sample, which may be a whole program.
    const HitSet* hits = nullptr;
  };

  Forecaster(const Fingerprinter& fingerprinter, const Tally& tally, const Rarity& rarity, Parts parts, Rng& rng);

  void begin_program() { state_ = {}; }
  // What is expected of one candidate for the next packet, in units of the average sample's worth.
  struct Forecast {
    float points = 0;
    float value = 0;
  };
  std::vector<Forecast> forecast(std::span<const Packet> packets, std::span<const Summary> summaries);
  void choose(std::size_t candidate);

  // Learns from the packets of a program, as far as they ran.
  void observe(std::span<const Packet> packets, std::span<const Summary> summaries, std::span<const Step> steps);
  void train(Rng& rng);

  void save(SavedModel& model) const;
  // `same_lists` says whether the model was saved with this build's kinds and this target's ops. It decides
  // whether fingerprints still mean the same, if the model holds no code book.
  void load(const SavedModel& model, bool same_lists);
  // This may be called only between programs.
  void serialize(auto& archive) {
    archive(learning_.weights, target_.weights, adam_, updates_, followed_, slot_worth_, next_slot_, met_.words,
            episodes_);
  }

 private:
  static constexpr nn::Index kSlots = 63;
  static constexpr u32 kFree = ~0U;
  struct Remembered {
    u64 sample = 0;
    float share = 1;
    std::vector<u32> points;  // The followed points that the packet hit.
    void serialize(auto& archive) { archive(sample, share, points); }
  };
  struct Episode {
    nn::Matrix inputs;
    std::vector<Remembered> steps;
    void serialize(auto& archive) { archive(inputs, steps); }
  };

  [[nodiscard]] nn::Matrix inputs_of(std::span<const Packet> packets, std::span<const Summary> summaries) const;
  void follow_a_new_point(const HitSet& hits);
  void fill_targets(const Episode& episode, nn::Index sequence, const nn::Matrix& later, nn::Matrix& wanted) const;

  const Fingerprinter& fingerprinter_;
  const Tally& tally_;
  const Rarity& rarity_;
  Parts parts_;
  nn::Network learning_;
  nn::Network target_;
  nn::Adam adam_;
  nn::Network::State state_;
  u64 updates_ = 0;

  std::array<u32, kSlots> followed_{};
  Eigen::Matrix<float, kSlots, 1> slot_worth_;
  std::size_t next_slot_ = 0;
  HitSet met_;
  std::deque<Episode> episodes_;
};

}  // namespace rvscout
