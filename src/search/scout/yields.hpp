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

  // What a trait is expected to bring, as a share of all the worth that samples hold.
  [[nodiscard]] float promise(Trait trait) const {
    const auto found = numbers_.find(trait);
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
  // Call `observe` after each `Rarity::add`, and `settle` after a program's last sample.
  void observe(u64 sample, std::span<const Trait> traits);
  void settle();

  // `ops` holds the names of the ops that traits refer to.
  void save(SavedModel& model, const Names& ops) const;
  void load(const SavedModel& model, const Names& ops);
  // This may be called only after `settle`.
  template <class Archive>
  void serialize(Archive& archive) {
    archive(records_, groups_, rates_, own_, samples_, shares_, revisited_);
    if constexpr (Archive::is_loading::value) {
      for (u32 number = 0; number < records_.size(); ++number) numbers_[records_[number].trait] = number;
    }
  }

 private:
  struct Record {
    Trait trait;
    u32 tried = 0;
    u32 seen = 0;
    Mass credit{};
  };
  struct Group {
    double exposure = 0;  // The sum of the exposures of the group's traits.
    double tried = 0;     // The sum of their exposures if programs in flight are counted too.
    Mass credit{};
    float inherited = 0;  // The group's share of the worth in an earlier run.
  };
  struct Share {
    u32 record = 0;
    Mass credit{};
  };

  // The novelty of a trait that was tried n times falls as 1 / n^2 at first, and as 1 / n for a trait that is common.
  static float novelty_of(u32 tried) {
    constexpr float kKnee = 20;
    const auto n = static_cast<float>(tried + 1);
    return (n + kKnee) / (n * n * (1 + kKnee));
  }
  // A trait's exposure adds up the novelty of each time that it was seen, given all the other times.
  static double exposure_of(u32 times) { return times == 0 ? 0 : times * double{novelty_of(times - 1)}; }
  u32 number_of(Trait trait);
  void count(Trait trait, i32 times);
  void see(Record& record, u32 times);
  void share_out(std::vector<Share>& shares, Mass mass);
  void update_rates();

  const Rarity& rarity_;
  bool explores_;
  tsl::robin_map<Trait, u32, Trait::Hash> numbers_;
  std::vector<Record> records_;
  std::array<Group, Trait::kGroups> groups_{};
  std::array<float, Trait::kGroups> rates_{};
  Mass own_{};

  std::map<u64, std::vector<Share>> samples_;  // The samples that hold rare points.
  std::size_t shares_ = 0;
  std::vector<u64> stale_;
  u64 revisited_ = 0;
};

}  // namespace rvscout
