// The cycles that a packet takes, learned by recursive least squares.
#pragma once

#include "search/saved_model.hpp"
#include "search/summary.hpp"

namespace rvscout {

class Costs {
 public:
  Costs();

  // The cycles that an item takes when there are no wait states.
  [[nodiscard]] float of(const Item& item) const;
  [[nodiscard]] float of(const Summary& summary) const;

  // Learns from packets that together took this many cycles.
  void observe(std::span<const Summary> packets, u64 cycles);

  void save(SavedModel& model) const;
  void load(const SavedModel& model);
  void serialize(auto& archive) { archive(weights_, covariance_, twists_); }

 private:
  [[nodiscard]] Summary terms(const Summary& summary) const;
  void tabulate();

  Summary weights_;
  nn::Matrix covariance_;
  // For each byte of an item's twists and each of its values, the sum of those twists' weights.
  std::array<std::array<float, 256>, Twists::kBytes> twists_{};
};

}  // namespace rvscout
