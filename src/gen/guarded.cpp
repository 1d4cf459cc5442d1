#include "gen/guarded.hpp"

#include <algorithm>

namespace rvscout {

void GuardedArea::fill(Rng& rng) {
  if (!entries_.empty()) return;
  data_.fill(quarters(0, 2), ValueKind::uniform, rng);
  const Region code = quarters(2, 1);
  u64 address = code.base;
  const auto put = [&](const Instruction& instruction) {
    entries_.push_back(address);
    emitter_.put(address, instruction.encode(), instruction.op->size, Content::frame);
    address += instruction.op->size;
  };
  while (address + 8 <= code.end()) {
    const u64 draw = rng.below(4);
    if (draw == 0 && short_nop_ != nullptr) {
      put({short_nop_});
    } else {
      put(draw == 1 ? Instruction{emitter_.basics.addi} : return_instruction());
    }
  }
  put(return_instruction());
  if (address != code.end()) emitter_.put(address, 0, code.end() - address, Content::data);
  next_routine_ = code.end();
}

u64 GuardedArea::near_an_edge(Region part, Rng& rng) const {
  u64 address = part.base + rng.below(part.size);
  u64 seen = 1;
  const auto consider = [&](const Region& region) {
    for (const u64 edge : {region.base, region.end()}) {
      if (part.contains(edge) && rng.one_in(++seen)) address = edge + rng.between(-4, 3);
    }
  };
  for (const PmpRule& rule : emitter_.hart.csrs().pmp_rules()) consider(rule.region);
  for (const Region& region : layout_.bus_errors) consider(region);
  return std::clamp(address, part.base, part.end() - 1);
}

u64 GuardedArea::data_address(unsigned size, bool misaligned, bool stores, Rng& rng) {
  fill(rng);
  const Region part = quarters(0, stores ? 2 : 3);
  const u64 address = align_down(near_an_edge(part, rng), size);
  if (!misaligned || size == 1) return address;
  return std::min(address, part.end() - u64{2} * size) + rng.between(1, size - 1);
}

u64 GuardedArea::code_address(Rng& rng) {
  fill(rng);
  return *std::prev(std::ranges::upper_bound(entries_, near_an_edge(quarters(2, 1), rng)));
}

u64 GuardedArea::routine_address(u64 alignment, Rng& rng) {
  fill(rng);
  const u64 address = align_up(next_routine_ + 4, alignment) - 4;
  if (address + 8 > layout_.guarded.end()) return 0;
  next_routine_ = address + 8;
  return address;
}

void GuardedArea::write_routine(u64 address, const Instruction& instruction) {
  emitter_.put(address, instruction.encode(), 4, Content::frame);
  emitter_.put(address + 4, return_instruction().encode(), 4, Content::frame);
}

}  // namespace rvscout
