#include "search/scout/yields.hpp"

#include <algorithm>
#include <cmath>

namespace rvscout {
namespace {

// The share of all worth that a group of prior weight 1 is presumed to hold: when it is chosen, and
// when credit is shared out.
constexpr float kPresumed = 0.001F;
constexpr float kPresumedCredit = 0.0002F;
constexpr float kOwn = 0.25F;      // How far a trait's own credit is trusted.
constexpr float kInFlight = 0.4F;  // How far a trait that is still in flight counts as having brought nothing.
constexpr std::size_t kRevisits = 24;
constexpr std::size_t kMostShares = 1 << 20;

// Reads a saved model's traits and groups by their names. Those that name anything unknown give nothing.
class TraitReader {
 public:
  TraitReader(const SavedModel& model, const Names& ops)
      : family_(model.list("families"), Trait::family_names()),
        sort_(model.list("sorts"), Trait::sort_names()),
        op_(model.list("ops"), ops),
        families_(model.part("trait families")),
        sorts_(model.part("trait sorts")),
        members_(model.part("trait members")),
        details_(model.part("trait details")) {}

  [[nodiscard]] std::size_t size() const {
    return std::min({families_.size(), sorts_.size(), members_.size(), details_.size()});
  }
  [[nodiscard]] std::optional<Trait> trait(std::size_t saved) const {
    std::optional<Trait> trait = of_group(families_[saved], sorts_[saved]);
    if (!trait) return std::nullopt;
    trait->detail = static_cast<u32>(details_[saved]);
    if (trait->list() == Trait::List::none) return trait;
    const auto member = (trait->list() == Trait::List::ops ? op_ : sort_)(members_[saved]);
    if (!member) return std::nullopt;
    trait->member = *member;
    return trait;
  }

  // Saved groups are numbered by family, and within a family by sort.
  [[nodiscard]] std::size_t groups() const { return family_.size() * sort_.size(); }
  [[nodiscard]] std::optional<u32> group(std::size_t saved) const {
    const std::size_t family = saved / sort_.size();
    const auto trait = of_group(static_cast<double>(family), static_cast<double>(saved % sort_.size()));
    return trait ? std::optional(trait->group()) : std::nullopt;
  }

 private:
  [[nodiscard]] std::optional<Trait> of_group(double saved_family, double saved_sort) const {
    const auto family = family_(saved_family);
    const auto sort = sort_(saved_sort);
    if (!family || !sort) return std::nullopt;
    return Trait{static_cast<Trait::Family>(*family), static_cast<u8>(*sort)};
  }

  Renumbering family_, sort_, op_;
  std::span<const double> families_, sorts_, members_, details_;
};

}  // namespace

Yields::Yields(const Rarity& rarity, bool explores) : rarity_(rarity), explores_(explores) { update_rates(); }

u32 Yields::number_of(Trait trait) {
  const auto [entry, is_new] = numbers_.try_emplace(trait, records_.size());
  if (is_new) records_.push_back({trait});
  return entry->second;
}

void Yields::see(Record& record, u32 times) {
  groups_[record.trait.group()].exposure += exposure_of(record.seen + times) - exposure_of(record.seen);
  record.seen += times;
  // A program may have been changed on its way.
  if (record.tried < record.seen) count(record.trait, 0);
}

void Yields::count(Trait trait, i32 times) {
  Record& record = records_[number_of(trait)];
  const u32 tried = std::max<i64>(record.seen, i64{record.tried} + times);
  groups_[trait.group()].tried += exposure_of(tried) - exposure_of(record.tried);
  record.tried = tried;
}

void Yields::observe(u64 sample, std::span<const Trait> traits) {
  stale_.insert(stale_.end(), rarity_.devalued().begin(), rarity_.devalued().end());
  std::vector<Share> shares(traits.size());
  for (std::size_t i = 0; i < traits.size(); ++i) see(records_[shares[i].record = number_of(traits[i])], 1);
  if (traits.empty() || rarity_.mass(sample) == Mass{}) return;
  shares_ += shares.size();
  samples_.emplace(sample, std::move(shares));
  stale_.push_back(sample);
}

// A trait's part follows from what it would promise had this sample not been seen.
void Yields::share_out(std::vector<Share>& shares, Mass mass) {
  const Mass weights = rarity_.weights();
  for (std::size_t channel = 0; channel < kChannels; ++channel) {
    if (mass[channel] == 0 && shares[0].credit[channel] == 0) continue;
    const auto credit = [&](float sign) {
      for (const Share& share : shares) {
        Record& record = records_[share.record];
        for (Mass* sum : {&record.credit, &groups_[record.trait.group()].credit}) {
          (*sum)[channel] = std::max(0.F, (*sum)[channel] + sign * share.credit[channel]);
        }
      }
    };
    credit(-1);
    float total = 0;
    for (Share& share : shares) {
      const Record& record = records_[share.record];
      const Group& group = groups_[record.trait.group()];
      const float rate =
          (group.credit[channel] + kPresumedCredit * Trait::prior(record.trait.group()) / weights[channel]) /
          static_cast<float>(group.exposure + 1);
      total += share.credit[channel] =
          rate * novelty_of(record.seen - 1) + kOwn * record.credit[channel] / static_cast<float>(record.seen);
    }
    for (Share& share : shares) share.credit[channel] *= mass[channel] / total;
    credit(1);
  }
}

void Yields::settle() {
  // The shares also depend on what was learned later, so each sample comes round again.
  auto next = samples_.upper_bound(revisited_);
  for (std::size_t i = 0; i < kRevisits && next != samples_.end(); ++i) stale_.push_back(revisited_ = next++->first);
  if (next == samples_.end()) revisited_ = 0;
  if (shares_ > kMostShares) stale_.push_back(samples_.begin()->first);
  std::ranges::sort(stale_);
  stale_.erase(std::unique(stale_.begin(), stale_.end()), stale_.end());
  for (const u64 number : stale_) {
    const auto sample = samples_.find(number);
    if (sample == samples_.end()) continue;
    const Mass mass = shares_ > kMostShares ? Mass{} : rarity_.mass(number);
    share_out(sample->second, mass);
    if (mass != Mass{}) continue;
    shares_ -= sample->second.size();
    samples_.erase(sample);
  }
  stale_.clear();
  update_rates();
}

void Yields::update_rates() {
  const Mass weights = rarity_.weights();
  own_ = {kOwn * weights[0], kOwn * weights[1]};
  for (std::size_t i = 0; i < groups_.size(); ++i) {
    const Group& group = groups_[i];
    const float earned = weights[0] * group.credit[0] + weights[1] * group.credit[1];
    const double exposure = group.exposure + kInFlight * (group.tried - group.exposure);
    rates_[i] =
        explores_ ? (earned + group.inherited + kPresumed * Trait::prior(i)) / static_cast<float>(exposure + 1) : 0;
  }
}

void Yields::save(SavedModel& model, const Names& ops) const {
  model.lists["families"] = Trait::family_names();
  model.lists["sorts"] = Trait::sort_names();
  model.lists["ops"] = ops;
  const auto save_column = [&](const char* name, auto field) {
    std::vector<double>& column = model.parts[name];
    column.resize(records_.size());
    std::ranges::transform(records_, column.begin(), field);
  };
  save_column("trait families", [](const Record& record) { return index_of(record.trait.family); });
  save_column("trait sorts", [](const Record& record) { return record.trait.sort; });
  save_column("trait members", [](const Record& record) { return record.trait.member; });
  save_column("trait details", [](const Record& record) { return record.trait.detail; });
  save_column("trait counts", [](const Record& record) { return record.seen; });
  const Mass weights = rarity_.weights();
  std::vector<double>& shares = model.parts["group shares"];
  for (const Group& group : groups_) shares.push_back(weights[0] * group.credit[0] + weights[1] * group.credit[1]);
}

// The RTL may have changed, so what was tried in the earlier run counts for less.
void Yields::load(const SavedModel& model, const Names& ops) {
  constexpr double kKept = 0.25;
  const TraitReader reader(model, ops);
  const auto counts = model.part("trait counts", reader.size());
  for (std::size_t i = 0; i < counts.size(); ++i) {
    const std::optional<Trait> trait = reader.trait(i);
    if (trait) see(records_[number_of(*trait)], static_cast<u32>(std::ceil(kKept * counts[i])));
  }
  const auto shares = model.part("group shares", reader.groups());
  for (std::size_t i = 0; i < shares.size(); ++i) {
    if (const auto group = reader.group(i)) groups_[*group].inherited = static_cast<float>(kKept * shares[i]);
  }
  update_rates();
}

}  // namespace rvscout
