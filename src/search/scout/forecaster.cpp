#include "search/scout/forecaster.hpp"

#include <algorithm>

namespace rvscout {
namespace {

using nn::Index;

constexpr Index kInputs = Fingerprinter::kInputs;
constexpr Index kHidden = 48;
constexpr Index kBatch = 4;
constexpr float kLearningRate = 3e-3F;
constexpr float kDiscount = 0.7F;
constexpr u64 kUpdatesPerCopy = 10;
constexpr std::size_t kEpisodes = 256;
constexpr u32 kCommon = 24;  // A point that this many packets have hit is no longer followed.

}  // namespace

Forecaster::Forecaster(const Fingerprinter& fingerprinter, const Tally& tally, const Rarity& rarity, Parts parts,
                       Rng& rng)
    : fingerprinter_(fingerprinter),
      tally_(tally),
      rarity_(rarity),
      parts_(parts),
      learning_({kInputs, kHidden, kSlots + 1}, rng),
      target_(learning_),
      adam_(learning_.weights.size(), kLearningRate),
      met_(tally.points().size()) {
  for (const nn::Part part : {nn::Part::output, nn::Part::output_bias})
    learning_.part(learning_.weights, part).setZero();
  target_.weights = learning_.weights;
  followed_.fill(kFree);
  slot_worth_.setZero();
}

nn::Matrix Forecaster::inputs_of(std::span<const Packet> packets, std::span<const Summary> summaries) const {
  nn::Matrix inputs(std::ssize(packets), kInputs);
  for (Index row = 0; row < inputs.rows(); ++row)
    fingerprinter_.write_input(packets[row], summaries[row], inputs.row(row));
  if (!parts_.fingerprints) inputs.leftCols(Fingerprinter::kLength).setZero();
  return inputs;
}

std::vector<Forecaster::Forecast> Forecaster::forecast(std::span<const Packet> packets,
                                                       std::span<const Summary> summaries) {
  const nn::Matrix& outputs = learning_.forward(inputs_of(packets, summaries), std::ssize(packets), state_);
  std::vector<Forecast> forecasts(packets.size());
  for (Index row = 0; row < outputs.rows(); ++row) {
    forecasts[row] = {outputs.row(row).head(kSlots).cwiseMax(0).dot(slot_worth_),
                      parts_.value ? kDiscount * outputs(row, kSlots) / (1 - kDiscount) : 0};
  }
  return forecasts;
}

void Forecaster::choose(std::size_t candidate) {
  if (parts_.recurrence) state_ = learning_.state_after(static_cast<Index>(candidate));
}

// Points that are found together mostly stay together, so one stands for them all. Code points
// have the lower numbers, and so come first.
void Forecaster::follow_a_new_point(const HitSet& hits) {
  u32 found = kFree;
  hits.for_each_outside(met_, [&](std::size_t point) {
    if (found == kFree && tally_.counted(point) && tally_.packets(point) < kCommon) found = point;
    met_.add(point);
  });
  if (found == kFree) return;
  auto* slot = std::ranges::find(followed_, kFree);
  if (slot == followed_.end() && tally_.points()[found].is_functional()) return;
  if (slot == followed_.end()) slot = &followed_[next_slot_++ % kSlots];
  *slot = found;
  for (const nn::Part part : {nn::Part::output, nn::Part::output_bias}) {
    learning_.part(learning_.weights, part).col(slot - followed_.begin()).setZero();
  }
}

void Forecaster::observe(std::span<const Packet> packets, std::span<const Summary> summaries,
                         std::span<const Step> steps) {
  if (steps.empty()) return;
  Episode episode{inputs_of(packets, summaries)};
  for (const Step& step : steps) {
    follow_a_new_point(*step.hits);
    Remembered& remembered = episode.steps.emplace_back(Remembered{step.sample, step.share});
    for (const u32 point : followed_) {
      if (point != kFree && step.hits->has(point)) remembered.points.push_back(point);
    }
  }
  episodes_.push_back(std::move(episode));
  if (episodes_.size() > kEpisodes) episodes_.pop_front();

  const Mass weights = rarity_.weights();
  for (Index slot = 0; slot < kSlots; ++slot) {
    u32& point = followed_[slot];
    if (point != kFree && tally_.packets(point) >= kCommon) point = kFree;
    slot_worth_[slot] = 0;
    if (point == kFree) continue;
    const auto next_hit = static_cast<float>(tally_.packets(point) + 1);
    slot_worth_[slot] =
        static_cast<float>(rarity_.samples()) * weights[tally_.points()[point].is_functional() ? 1 : 0] / next_hit;
  }
}

// On entry `wanted` holds the network's own outputs. They stay for the steps that the episode lacks.
// The value is a mean of the worth to come, less that of the average sample.
void Forecaster::fill_targets(const Episode& episode, Index sequence, const nn::Matrix& later,
                              nn::Matrix& wanted) const {
  constexpr float kMostWorth = 8;
  const Index steps = std::min(std::ssize(episode.steps), wanted.rows() / kBatch);
  for (Index t = 0; t < steps; ++t) {
    auto row = wanted.row(t * kBatch + sequence);
    row.head(kSlots).setZero();
    for (const u32 point : episode.steps[t].points) {
      const Index slot = std::ranges::find(followed_, point) - followed_.begin();
      if (slot < kSlots) row[slot] = episode.steps[t].share;
    }
    if (t + 1 == steps) break;
    const float reward = std::min(rarity_.worth(episode.steps[t + 1].sample), kMostWorth) - 1;
    row[kSlots] = (1 - kDiscount) * reward + kDiscount * later((t + 1) * kBatch + sequence, kSlots);
  }
}

void Forecaster::train(Rng& rng) {
  if (episodes_.empty()) return;
  std::array<const Episode*, kBatch> batch{&episodes_.back()};
  for (const Episode*& episode : std::span(batch).subspan(1)) episode = &rng.pick(episodes_);
  const Index steps =
      std::ranges::max(batch, {}, [](const Episode* each) { return each->steps.size(); })->inputs.rows();
  nn::Matrix inputs = nn::Matrix::Zero(steps * kBatch, kInputs);
  for (Index i = 0; i < kBatch; ++i) nn::put_sequence(inputs, kBatch, i, batch[i]->inputs);

  // Without recurrence, every step is a sequence of its own.
  const Index sequences = parts_.recurrence ? kBatch : inputs.rows();
  const nn::Matrix& outputs = learning_.forward(inputs, sequences);
  const nn::Matrix& later = parts_.value ? target_.forward(inputs, sequences) : outputs;
  nn::Matrix wanted = outputs;
  for (Index i = 0; i < kBatch; ++i) fill_targets(*batch[i], i, later, wanted);
  if (!parts_.value) wanted.col(kSlots) = outputs.col(kSlots);
  nn::Matrix gradient;
  nn::huber(outputs, wanted, nn::kHuberDelta, gradient);
  adam_.step(learning_.weights, learning_.backward(inputs, gradient));
  if (++updates_ % kUpdatesPerCopy == 0) target_.weights = learning_.weights;
}

void Forecaster::save(SavedModel& model) const {
  model.lists["summary"] = summary::names();
  model.lists["code book"] = fingerprinter_.code_book();
  model.parts["network"].assign(learning_.weights.begin(), learning_.weights.end());
}

// The weights begin with a row for each bit of the fingerprint, and then a row for each place of the
// summary. The rest belong to no kind or knob. The outputs for points need no names, because each is
// cleared when it gets a point to follow.
void Forecaster::load(const SavedModel& model, bool same_lists) {
  auto rows = learning_.part(learning_.weights, nn::Part::gru_input);
  const std::size_t width = rows.cols();
  const std::size_t rest = learning_.weights.size() - rows.size();
  const Renumbering places(model.list("summary"), summary::names());
  const auto saved = model.part("network", (Fingerprinter::kLength + places.size()) * width + rest);
  if (saved.empty()) return;

  const Names& code_book = model.list("code book");
  if (code_book.empty() ? same_lists : code_book == fingerprinter_.code_book()) {
    std::ranges::copy(saved.first(Fingerprinter::kLength * width), rows.data());
  }
  for (std::size_t row = 0; row < places.size(); ++row) {
    const auto place = places(static_cast<double>(row));
    if (!place) continue;
    std::ranges::copy(saved.subspan((Fingerprinter::kLength + row) * width, width),
                      rows.data() + (Fingerprinter::kLength + *place) * width);
  }
  std::ranges::copy(saved.last(rest), rows.data() + rows.size());
  target_.weights = learning_.weights;
}

}  // namespace rvscout
