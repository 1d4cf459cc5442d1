#include "search/summary.hpp"

#include "search/traits.hpp"

namespace rvscout {

using namespace summary;

Names summary::names() {
  Names names(kSize);
  for (std::size_t place = 0; place < kSize; ++place) names[place] = "spare " + std::to_string(place);
  for (std::size_t kind = 0; kind < kKindCount; ++kind) names[kKinds + kind] = "kind " + std::string(kind_name(kind));
  for (std::size_t knob = 0; knob < kTwistCount; ++knob)
    names[kTwists + knob] = "twist " + std::string(kKnobs.at(knob).name);
  constexpr auto kFromChoices =
      std::to_array<std::string_view>({"any sources", "recent sources", "same sources", "zero sources", "fresh sources",
                                       "corner sources", "adjacent sources", "fetch wait", "data wait", "far program",
                                       "nested program", "nmi program", "reset program", "first packet", "one"});
  static_assert(kChoices + kFromChoices.size() == kOne + 1);
  std::ranges::copy(kFromChoices, names.begin() + kChoices);
  return names;
}

Summary summarise(const Setting& setting, const Packet& packet, bool first) {
  std::array<u8, kSize> counts{};
  for (const Item& item : packet.items) {
    ++counts[kKinds + index_of(item.kind)];
    for (std::size_t knob = 0; knob < kTwistCount; ++knob)
      counts[kTwists + knob] += item.has(static_cast<Knob>(knob)) ? 1 : 0;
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

// The last 32 places count illegal instructions by their major opcodes.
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
