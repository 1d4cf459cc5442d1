// `linear`: ridge regression of each point's hits per cycle, with a bonus for uncertainty. The
// points' rarities are folded into one target, which gives the same scores.
#include <Eigen/Cholesky>

#include "search/baselines/best_of_several.hpp"
#include "search/baselines/comparators.hpp"
#include "search/state.hpp"
#include "search/summary.hpp"

namespace rvscout {
namespace {

constexpr nn::Index kDrafts = 8;
constexpr float kRidge = 10;

using nn::Index;
using nn::Matrix;

class Linear final : public BestOfSeveral {
 public:
  Linear(const Surroundings& surroundings, u64 seed, Detailer detailer)
      : BestOfSeveral(surroundings, seed, detailer.size(), kDrafts),
        detailer_(detailer),
        inverse_(Matrix::Identity(detailer_.size(), detailer_.size()) / kRidge),
        weights_(nn::Vector::Zero(detailer_.size())) {}

 private:
  void describe(const Setting& setting, const Packet& packet, bool first, nn::View row) const override {
    detailer_.write(setting, packet, first, row);
  }

  Matrix spread(const Matrix& rows) const {
    Matrix product = Matrix::Zero(rows.rows(), rows.cols());
    nn::add_product(product, rows, inverse_);
    return product;
  }

  Index choose(const Matrix& rows, bool /*first*/) override {
    const nn::Vector doubt = spread(rows).cwiseProduct(rows).rowwise().sum().cwiseMax(0).cwiseSqrt();
    Index best = 0;
    (rows * weights_ + doubt).maxCoeff(&best);
    return best;
  }

  void predict(const Lesson& lesson) override { record_rates(lesson, lesson.rows * weights_); }

  void learn() override {
    // Woodbury's identity keeps the inverse of the Gram matrix.
    const Matrix& rows = lessons_.back().rows;
    const Matrix product = spread(rows);
    const Matrix inner = Matrix::Identity(rows.rows(), rows.rows()) + product * rows.transpose();
    nn::add_product(inverse_, Matrix(-product.transpose()), Matrix(inner.ldlt().solve(product)));

    Matrix sum = Matrix::Zero(1, rows.cols());
    for (const Lesson& lesson : lessons_) {
      for (Index t = 0; t < lesson.rows.rows(); ++t) {
        if (const float rate = rarity_.rate(lesson.trials[t]); rate != 0) sum += rate * lesson.rows.row(t);
      }
    }
    weights_ = spread(sum).transpose();
  }

  void transfer(StateArchive& archive) override {
    BestOfSeveral::transfer(archive);
    archive(inverse_, weights_);
  }

  Detailer detailer_;
  Matrix inverse_;
  nn::Vector weights_;
};

}  // namespace

std::unique_ptr<Strategy> make_linear(const Surroundings& surroundings, u64 seed) {
  return std::make_unique<Linear>(surroundings, seed, Detailer(surroundings.profile));
}

}  // namespace rvscout
