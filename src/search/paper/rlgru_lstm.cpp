#include "search/paper/rlgru_lstm.hpp"

#include <algorithm>
#include <cmath>

#include "search/state.hpp"

namespace rvscout {
namespace {

using nn::Index;

constexpr nn::Shape kShape{Fingerprinter::kLength, 128, 1};
constexpr float kLearningRate = 1e-3F;
constexpr float kPercentPerUnit = 10;  // One unit of the network's output stands for this much coverage.
constexpr Index kSteps = Drafter::kProgramPackets;
constexpr Index kBatch = 8;
constexpr int kPretrainingUpdates = 64;
constexpr std::size_t kRemembered = 1024;

constexpr Index kCandidates = 8;
constexpr u64 kExploreOneIn = 10;
constexpr float kTrialStep = 0.7F;  // Steps are taken in the logarithm of a weight.
constexpr float kKeptStep = 0.1F;
constexpr float kWidestLogWeight = 1.386F;  // A weight may move by a factor of four either way.

}  // namespace

RlGruLstm::RlGruLstm(const Surroundings& surroundings, u64 seed)
    : drafter_(surroundings.drafter),
      tally_(surroundings.tally),
      fingerprinter_(surroundings.profile.set(), surroundings.drafter),
      rng_(Rng::stream(seed, 0)),
      learning_(kShape, rng_),
      target_(learning_),
      adam_(learning_.weights.size(), kLearningRate),
      batch_inputs_(kSteps * kBatch, kShape.inputs),
      batch_coverage_(kSteps * kBatch, 1) {}

void RlGruLstm::transfer(StateArchive& archive) {
  archive(rng_, learning_.weights, target_.weights, adam_, log_weights_, in_flight_, samples_, previous_coverage_,
          pretrained_, updates_);
}

Recipe RlGruLstm::recipe_after(const Change& change) const {
  Recipe recipe = Recipe::uniform();
  for (std::size_t kind = 0; kind < kKindCount; ++kind) {
    const float weight =
        static_cast<float>(recipe.weights[kind]) * std::exp(log_weights_[kind] + kTrialStep * change[kind]);
    recipe.weights[kind] = static_cast<u8>(std::min(weight, 255.F));
  }
  return recipe;
}

nn::Matrix RlGruLstm::fingerprints(const Draft& draft) const {
  nn::Matrix rows(kSteps, kShape.inputs);
  for (Index t = 0; t < kSteps; ++t) {
    fingerprinter_.write(draft.packets[t], std::span<float, Fingerprinter::kLength>(&rows(t, 0), kShape.inputs));
  }
  return rows;
}

float RlGruLstm::predict(const Draft& draft) {
  return kPercentPerUnit * learning_.forward(fingerprints(draft), 1)(kSteps - 1, 0);
}

// Tries several changes to the weights, and takes the one whose program promises the most.
Draft RlGruLstm::propose() {
  const Index count = pretrained_ && !rng_.one_in(kExploreOneIn) ? kCandidates : 1;
  std::vector<Change> changes(count);
  std::vector<Draft> drafts;
  nn::Matrix inputs(kSteps * count, kShape.inputs);
  for (Index i = 0; i < count; ++i) {
    for (float& direction : changes[i]) direction = static_cast<float>(rng_.between(-1, 1));
    const Recipe recipe = recipe_after(changes[i]);
    drafts.push_back(drafter_.program([&] { return recipe; }, rng_));
    nn::put_sequence(inputs, count, i, fingerprints(drafts.back()));
  }
  Index best = 0;
  if (count > 1) learning_.forward(inputs, count).col(0).tail(count).maxCoeff(&best);
  in_flight_.push_back(changes[best]);
  return std::move(drafts[best]);
}

nn::Vector RlGruLstm::coverage(const Outcome& outcome) const {
  const auto points = static_cast<float>(tally_.points().size());
  nn::Vector by_packet(kSteps);
  HitSet hits(tally_.points().size());
  for (Index t = 0; t < kSteps; ++t) {
    if (t < std::ssize(outcome.packets)) hits.add(outcome.packets[t].hits);
    by_packet[t] = 100 * static_cast<float>(hits.count()) / points / kPercentPerUnit;
  }
  return by_packet;
}

void RlGruLstm::observe(const Draft& draft, const Outcome& outcome) {
  samples_.push_back({fingerprints(draft), coverage(outcome)});
  if (samples_.size() > kRemembered) samples_.pop_front();
  const float reached = samples_.back().coverage[kSteps - 1];
  if (pretrained_) {
    record({"percent of all points that a program hits", predict(draft), kPercentPerUnit * reached});
    reward(in_flight_.front(), reached);
    reinforce();
  } else if (samples_.size() == kPretrainingPrograms) {
    pretrain();
  }
  previous_coverage_ = reached;
  in_flight_.pop_front();
}

// The reward is the gain over the previous program, in percent, and at most 1 either way.
void RlGruLstm::reward(const Change& change, float coverage) {
  const float earned = std::clamp(kPercentPerUnit * (coverage - previous_coverage_), -1.F, 1.F);
  for (std::size_t kind = 0; kind < kKindCount; ++kind) {
    log_weights_[kind] =
        std::clamp(log_weights_[kind] + kKeptStep * earned * change[kind], -kWidestLogWeight, kWidestLogWeight);
  }
}

// A batch holds the newest program, and others from memory.
void RlGruLstm::draw_batch() {
  for (Index i = 0; i < kBatch; ++i) {
    const Sample& sample = i == 0 && pretrained_ ? samples_.back() : rng_.pick(samples_);
    nn::put_sequence(batch_inputs_, kBatch, i, sample.fingerprints);
    nn::put_sequence(batch_coverage_, kBatch, i, nn::Matrix(sample.coverage));
  }
}

void RlGruLstm::descend(const nn::Matrix& wanted) {
  nn::huber(learning_.forward(batch_inputs_, kBatch), wanted, nn::kHuberDelta, gradient_);
  adam_.step(learning_.weights, learning_.backward(batch_inputs_, gradient_));
}

void RlGruLstm::pretrain() {
  for (int update = 0; update < kPretrainingUpdates; ++update) {
    draw_batch();
    if (update == 0) learning_.part(learning_.weights, nn::Part::output_bias)(0, 0) = batch_coverage_.mean();
    descend(batch_coverage_);
  }
  target_.weights = learning_.weights;
  pretrained_ = true;
}

// The target network sees the current packet, and the learning network the next. The difference
// between their coverages is pulled towards the gain that was measured.
void RlGruLstm::reinforce() {
  draw_batch();
  const Index rest = (kSteps - 1) * kBatch;
  nn::Matrix wanted = batch_coverage_;
  wanted.bottomRows(rest) += target_.forward(batch_inputs_.topRows(rest), kBatch) - batch_coverage_.topRows(rest);
  descend(wanted);
  if (++updates_ % kUpdatesPerCopy == 0) target_.weights = learning_.weights;
}

}  // namespace rvscout
