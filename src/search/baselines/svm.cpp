// `svm`: a support vector machine tells useful packets from redundant ones, which are dropped.
#include <linear.h>

#include <algorithm>

#include "search/baselines/best_of_several.hpp"
#include "search/baselines/comparators.hpp"
#include "search/state.hpp"
#include "search/summary.hpp"

namespace rvscout {
namespace {

constexpr nn::Index kDrafts = 24;

using nn::Index;

class Svm final : public BestOfSeveral {
 public:
  Svm(const Surroundings& surroundings, u64 seed, Detailer detailer)
      : BestOfSeveral(surroundings, seed, detailer.size(), kDrafts),
        detailer_(detailer),
        weights_(nn::Vector::Zero(detailer_.size())) {
    set_print_string_function([](const char*) {});
  }

 private:
  void describe(const Setting& setting, const Packet& packet, bool first, nn::View row) const override {
    detailer_.write(setting, packet, first, row);
  }

  Index choose(const nn::Matrix& rows, bool /*first*/) override {
    Index best = 0;
    (rows * weights_).maxCoeff(&best);
    return best;
  }

  // A packet is useful if it is worth more than the average for its cycles.
  [[nodiscard]] bool is_useful(const Trial& trial) const { return rarity_.rate(trial) > 1; }

  void predict(const Lesson& lesson) override {
    const nn::Vector scores = lesson.rows * weights_;
    for (Index t = 0; t < scores.size(); ++t)
      record({"share of useful packets", scores[t] > 0 ? 1.F : 0.F, is_useful(lesson.trials[t]) ? 1.F : 0.F});
  }

  void learn() override {
    constexpr std::size_t kPrograms = 256;
    if (++waited_ < std::min<std::size_t>(1 + lessons_.size() / 16, 16)) return;
    waited_ = 0;
    std::vector<std::vector<feature_node>> nodes;
    std::vector<double> labels;
    for (std::size_t i = lessons_.size() - std::min(lessons_.size(), kPrograms); i < lessons_.size(); ++i) {
      const Lesson& lesson = lessons_[i];
      for (Index t = 0; t < lesson.rows.rows(); ++t) {
        labels.push_back(is_useful(lesson.trials[t]) ? 1 : -1);
        std::vector<feature_node>& row = nodes.emplace_back();
        for (int column = 0; column < lesson.rows.cols(); ++column) {
          if (lesson.rows(t, column) != 0) row.push_back({column + 1, lesson.rows(t, column)});
        }
        row.push_back({-1, 0});
      }
    }
    if (std::ranges::min(labels) == std::ranges::max(labels)) return;
    std::vector<feature_node*> rows(nodes.size());
    std::ranges::transform(nodes, rows.begin(), [](std::vector<feature_node>& row) { return row.data(); });
    const problem samples{static_cast<int>(rows.size()), static_cast<int>(weights_.size()), labels.data(), rows.data(),
                          -1};
    parameter settings{};
    settings.solver_type = L2R_L2LOSS_SVC;  // This solver draws no random numbers.
    settings.eps = 0.05;
    settings.C = 0.01;
    model* trained = train(&samples, &settings);
    const int useful = trained->label[0] == 1 ? 0 : 1;
    for (int i = 0; i < weights_.size(); ++i) weights_[i] = static_cast<float>(get_decfun_coef(trained, i + 1, useful));
    free_and_destroy_model(&trained);
  }

  void transfer(StateArchive& archive) override {
    BestOfSeveral::transfer(archive);
    archive(weights_, waited_);
  }

  Detailer detailer_;
  nn::Vector weights_;
  std::size_t waited_ = 0;
};

}  // namespace

std::unique_ptr<Strategy> make_svm(const Surroundings& surroundings, u64 seed) {
  return std::make_unique<Svm>(surroundings, seed, Detailer(surroundings.profile));
}

}  // namespace rvscout
