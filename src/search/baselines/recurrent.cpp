// `rnn` and `gru-lstm`: a recurrent network predicts each packet's worth from the packets so far,
// and so picks the next one's constraints. There is no reinforcement learning.
#include "search/baselines/best_of_several.hpp"
#include "search/baselines/comparators.hpp"
#include "search/fingerprint.hpp"
#include "search/nn/elman.hpp"
#include "search/nn/training.hpp"
#include "search/state.hpp"

namespace rvscout {
namespace {

constexpr nn::Index kDrafts = 24;
constexpr u64 kExploreOneIn = 10;
constexpr float kTargetScale = 0.3F;  // This keeps most errors within Huber's delta.

using nn::Index;

template <class Network>
class Recurrent final : public BestOfSeveral {
 public:
  Recurrent(const Surroundings& surroundings, u64 seed, float rate)
      : BestOfSeveral(surroundings, seed, Fingerprinter::kInputs, kDrafts),
        fingerprinter_(surroundings.profile.set(), surroundings.drafter),
        network_({Fingerprinter::kInputs, 128, 1}, rng_),
        adam_(network_.weights.size(), rate) {}

 private:
  void describe(const Setting& setting, const Packet& packet, bool first, nn::View row) const override {
    fingerprinter_.write_input(packet, summarise(setting, packet, first), row);
  }

  Index choose(const nn::Matrix& rows, bool first) override {
    if (first) state_ = {};
    Index best = 0;
    network_.forward(rows, rows.rows(), state_).col(0).maxCoeff(&best);
    if (lessons_.empty() || rng_.one_in(kExploreOneIn)) best = 0;
    state_ = network_.state_after(best);
    return best;
  }

  void predict(const Lesson& lesson) override {
    record_rates(lesson, network_.forward(lesson.rows, 1).col(0) / kTargetScale);
  }

  void learn() override {
    constexpr Index kBatch = 8;
    nn::Matrix inputs = nn::Matrix::Zero(kBatch * Drafter::kProgramPackets, Fingerprinter::kInputs);
    std::array<const Lesson*, kBatch> batch{};
    for (Index i = 0; i < kBatch; ++i) {
      batch[i] = i == 0 ? &lessons_.back() : &rng_.pick(lessons_);
      nn::put_sequence(inputs, kBatch, i, batch[i]->rows);
    }
    const nn::Matrix& outputs = network_.forward(inputs, kBatch);
    nn::Matrix wanted = outputs;
    for (Index i = 0; i < kBatch; ++i) {
      for (Index t = 0; t < batch[i]->rows.rows(); ++t)
        wanted(t * kBatch + i, 0) = kTargetScale * rarity_.rate(batch[i]->trials[t]);
    }
    nn::Matrix gradient;
    nn::huber(outputs, wanted, nn::kHuberDelta, gradient);
    adam_.step(network_.weights, network_.backward(inputs, gradient));
  }

  void transfer(StateArchive& archive) override {
    BestOfSeveral::transfer(archive);
    archive(network_.weights, adam_);
  }

  Fingerprinter fingerprinter_;
  Network network_;
  nn::Adam adam_;
  typename Network::State state_;
};

}  // namespace

std::unique_ptr<Strategy> make_rnn(const Surroundings& surroundings, u64 seed) {
  return std::make_unique<Recurrent<nn::Elman>>(surroundings, seed, 1e-3F);
}

std::unique_ptr<Strategy> make_gru_lstm(const Surroundings& surroundings, u64 seed) {
  return std::make_unique<Recurrent<nn::Network>>(surroundings, seed, 3e-3F);
}

}  // namespace rvscout
