// The cycles that a packet takes, learned by recursive least squares.
#pragma once

#include "search/saved_model.hpp"
#include "search/summary.hpp"

namespace rvscout {

class Costs {
 public:
  Costs();

  // With no wait states.
  [[nodiscard]] float of(const Item& item) const;
  [[nodiscard]] float of(const Summary& summary) const;

  // Packets that took this long together.
  void observe(std::span<const Summary> packets, u64 cycles);

  void save(SavedModel& model) const { save_part(model, "costs", weights_); }
  void load(const SavedModel& model);
  void serialize(auto& archive) { archive(weights_, covariance_, twists_); }

 private:
  [[nodiscard]] Summary terms(const Summary& summary) const;
  void tabulate();

  Summary weights_;
  nn::Matrix covariance_;
  std::array<std::array<float, 256>, 2> twists_{};  // by each byte of them
};

}  // namespace rvscout
