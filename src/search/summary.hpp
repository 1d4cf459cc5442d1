// A packet as a fixed list of numbers: how often each kind of item, twist and operand occurs.
#pragma once

#include "gen/draft.hpp"
#include "search/nn/matrix.hpp"
#include "search/saved_model.hpp"

namespace rvscout {

namespace summary {
// The places of a summary. They follow the lists of kinds and knobs, and each run of places is padded to
// a multiple of 8 for vector instructions.
enum Place : u16 {
  kKinds = 0,
  kTwists = kKinds + align_up(kKindCount, 8),
  kChoices = kTwists + align_up(kTwistCount, 8),  // These count the source operands of each OperandDraft::Choice.
  kCorners = kChoices + index_of(OperandDraft::Choice::fresh) + 1,
  kAdjacent,
  kFetchWait,
  kDataWait,
  kFar,
  kNested,
  kNmi,
  kReset,
  kFirst,  // The packet is the first of its program.
  kOne,
  kSize = align_up(kOne + 1, 8),
};

// A different name for each place, by which saved models refer to it.
Names names();
}  // namespace summary

using Summary = Eigen::Matrix<float, 1, summary::kSize>;

// The counts in the result are not scaled.
Summary summarise(const Setting& setting, const Packet& packet, bool first);

// Describes a packet by its summary, scaled to about 1, and then by how often each op, CSR and illegal opcode occurs.
class Detailer {
 public:
  explicit Detailer(const Profile& profile) : profile_(profile) {}
  [[nodiscard]] nn::Index size() const;
  void write(const Setting& setting, const Packet& packet, bool first, nn::View row) const;

 private:
  const Profile& profile_;
};

// The factor that scales a summary to about 1.
constexpr float kSummaryScale = 0.25F;

}  // namespace rvscout
