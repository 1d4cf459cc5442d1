// A packet as a fixed list of numbers: how often each kind of item, twist and operand occurs.
#pragma once

#include "gen/draft.hpp"
#include "search/nn/matrix.hpp"

namespace rvscout {

namespace summary {
enum Place : u8 {
  kKinds = 0,
  kTwists = 32,
  kChoices = 48,  // of the sources
  kCorners = 53,
  kAdjacent,
  kFetchWait,
  kDataWait,
  kFar,
  kNested,
  kNmi,
  kReset,
  kFirst,  // of its program
  kOne,
  kSize = 64,
};
}  // namespace summary

using Summary = Eigen::Matrix<float, 1, summary::kSize>;

// Counts are as they are, and not scaled.
Summary summarise(const Setting& setting, const Packet& packet, bool first);

// The summary, scaled to about 1, and then how often each op, CSR and illegal opcode occurs.
class Detailer {
 public:
  explicit Detailer(const Profile& profile) : profile_(profile) {}
  [[nodiscard]] nn::Index size() const;
  void write(const Setting& setting, const Packet& packet, bool first, nn::View row) const;

 private:
  const Profile& profile_;
};

// What scales a summary to about 1.
constexpr float kSummaryScale = 0.25F;

}  // namespace rvscout
