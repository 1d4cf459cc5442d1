// How many new points an item is likely to bring, from its traits.
//
// Each sample's rare points are shared out among its traits, by expectation-maximisation. A trait
// that was tried n times then promises its own credit and its group's rate, both falling with n. So where a
// group's traits have each brought something, such as writes to different CSRs, its untried ones
// promise most. Every group is also presumed to hold a little, which is the bonus for uncertainty.
#pragma once

#include <map>
#include <span>

#include "search/rarity.hpp"
#include "search/saved_model.hpp"
#include "search/traits.hpp"

namespace rvscout {

class Yields {
 public:
  // Without `explores`, a trait promises only what it has earned itself.
  Yields(const Rarity& rarity, bool explores);

  // As a share of all the worth that samples hold.
  [[nodiscard]] float promise(Trait trait) const {
    const auto found = numbers_.find(trait.key);
    const float rate = rates_[trait.group()];
    if (found == numbers_.end()) return explores_ ? rate : 0;
    const Record& record = records_[found->second];
    const float novelty = novelty_of(record.tried);
    return novelty * rate +
           (own_[0] * record.credit[0] + own_[1] * record.credit[1]) / static_cast<float>(record.tried + 1);
  }

  // A trait counts as tried from when it is proposed, so that programs in flight differ.
  void propose(Trait trait) { count(trait, 1); }
  void withdraw(Trait trait) { count(trait, -1); }
  // Call after each `Rarity::add`, and `settle` after the last of a program.
  void observe(u64 sample, std::span<const Trait> traits);
  void settle();

  void save(SavedModel& model) const;
  void load(const SavedModel& model);
  // After `settle`.
  template <class Archive>
  void serialize(Archive& archive) {
    archive(records_, groups_, rates_, own_, samples_, shares_, revisited_);
    if constexpr (Archive::is_loading::value) {
      for (u32 number = 0; number < records_.size(); ++number) numbers_[records_[number].key] = number;
    }
  }

 private:
  struct Record {
    u32 key = 0;
    u32 tried = 0;
    u32 seen = 0;
    Mass credit{};
  };
  struct Group {
    double exposure = 0;  // of its traits together
    double tried = 0;     // likewise, with those in flight
    Mass credit{};
    float inherited = 0;  // its share of the worth in an earlier run
  };
  struct Share {
    u32 record = 0;
    Mass credit{};
  };

  // It falls as 1 / n^2 at first, and as 1 / n for a trait that is common.
  static float novelty_of(u32 tried) {
    constexpr float kKnee = 20;
    const auto n = static_cast<float>(tried + 1);
    return (n + kKnee) / (n * n * (1 + kKnee));
  }
  // Of every time that a trait was seen, given all the others.
  static double exposure_of(u32 times) { return times == 0 ? 0 : times * double{novelty_of(times - 1)}; }
  u32 number_of(Trait trait);
  void count(Trait trait, i32 times);
  void see(Record& record, u32 times);
  void share_out(std::vector<Share>& shares, Mass mass);
  void update_rates();

  const Rarity& rarity_;
  bool explores_;
  tsl::robin_map<u32, u32, Scramble> numbers_;
  std::vector<Record> records_;
  std::array<Group, Trait::kGroups> groups_{};
  std::array<float, Trait::kGroups> rates_{};
  Mass own_{};

  std::map<u64, std::vector<Share>> samples_;  // those that hold rare points
  std::size_t shares_ = 0;
  std::vector<u64> stale_;
  u64 revisited_ = 0;
};

}  // namespace rvscout
