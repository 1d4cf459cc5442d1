#include "search/summary.hpp"

#include "search/traits.hpp"

namespace rvscout {

using namespace summary;

Summary summarise(const Setting& setting, const Packet& packet, bool first) {
  std::array<u8, kSize> counts{};
  for (const Item& item : packet.items) {
    ++counts[kKinds + index_of(item.kind)];
    for (std::size_t knob = 0; knob < kTwistCount; ++knob) counts[kTwists + knob] += item.twists >> knob & 1;
    for (const OperandDraft& source : {item.a, item.b}) {
      ++counts[kChoices + index_of(source.choice)];
      counts[summary::kCorners] += source.value == ValueKind::corner ? 1 : 0;
      counts[kAdjacent] += source.choice == OperandDraft::Choice::recent && source.distance == 1 ? 1 : 0;
    }
  }
  std::size_t place = kFar;
  for (const bool flag : {setting.far, setting.nested, setting.nmi, setting.reset, first, true})
    counts[place++] = flag ? 4 : 0;
  Summary result = Eigen::Map<const Eigen::Matrix<u8, 1, kSize>>(counts.data()).cast<float>();
  result[kFetchWait] = mean_wait(packet.stalls.fetch, packet.stalls.longest);
  result[kDataWait] = mean_wait(packet.stalls.data, packet.stalls.longest);
  return result;
}

// The last part is by an illegal instruction's major opcode.
nn::Index Detailer::size() const { return kSize + std::ssize(profile_.set().ops()) + std::ssize(profile_.csrs()) + 32; }

void Detailer::write(const Setting& setting, const Packet& packet, bool first, nn::View row) const {
  const nn::Index csrs = kSize + std::ssize(profile_.set().ops());
  row.setZero();
  row.leftCols(kSize) = kSummaryScale * summarise(setting, packet, first);
  for (const Item& item : packet.items) {
    if (index_of(item.kind) < kClassCount) row(0, kSize + item.op) += 1;
    if (item.subject == Subjects::kNone) continue;
    if (item.is(Class::csr) && !item.has(Knob::alias)) row(0, csrs + profile_.csr_index(item.subject)) += 1;
    if (item.kind == Kind::illegal) row(0, size() - 32 + (item.subject >> 2 & 31)) += 1;
  }
}

}  // namespace rvscout
