// The default strategy. docs/learning.md describes it.
//
// For each packet it refills a stock of promising items, makes a few candidates from them, and
// keeps the one with the most expected worth for its cycles.
#pragma once

#include "search/scout/forecaster.hpp"
#include "search/scout/item_stock.hpp"
#include "search/strategy.hpp"

namespace rvscout {

class Scout final : public Strategy {
 public:
  // A study turns these off, to see what each is worth.
  struct Parts {
    bool uncertainty = true;
    bool network = true;
    Forecaster::Parts forecaster;
  };

  Scout(const Surroundings& surroundings, u64 seed, Parts parts);

  Draft propose() override;
  void observe(const Draft& draft, const Outcome& outcome) override;
  [[nodiscard]] SavedModel save() const override;
  void load(const SavedModel& model) override;

 private:
  // How much thought a packet gets.
  struct Effort {
    unsigned drafts = 0;
    unsigned candidates = 0;
    unsigned programs_per_update = 0;
  };
  static Effort effort_for(const Tally& tally);

  // What was expected of a packet when it was chosen.
  struct Expectation {
    float worth = 0;
    float cycles = 0;
  };
  static Expectation sum(std::span<const Expectation> packets);

  void transfer(StateArchive& archive) override;
  Stalls draw_stalls(std::size_t candidate);
  // Chooses a packet, and adds to the newest program's expectations.
  Packet next_packet(const Setting& setting, bool first);
  // The result is valid until the next call.
  std::span<const Trait> traits_of(const Setting& setting, std::span<const Packet> packets);

  Surroundings surroundings_;
  Parts parts_;
  Effort effort_;
  Rng rng_;
  Fingerprinter fingerprinter_;
  Rarity rarity_;
  Yields yields_;
  Costs costs_;
  ItemStock stock_;
  Forecaster forecaster_;
  std::vector<Trait> traits_;
  // What is expected of each program in flight. The list is empty for an unguided program.
  std::deque<std::vector<Expectation>> expectations_;
  u64 proposed_ = 0;
  u64 observed_ = 0;
  // The ratio of real to expected cycles, for programs of a set length. The search favours what seems
  // cheap, so programs run longer than expected.
  float stretch_ = 1;
};

}  // namespace rvscout
