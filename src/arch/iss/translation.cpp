#include "arch/iss/translation.hpp"

#include <algorithm>

namespace rvscout {

Translation::Result Translation::translate(const Csrs& csrs, u64 address, unsigned size, Access access,
                                           Mode mode) const {
  const u64 physical = address;
  const PmpVerdict pmp = has_pmp_ ? check_pmp(csrs.pmp_rules(), physical, size, access, mode) : PmpVerdict{};
  return {physical, pmp.allowed && !bus_fails(physical, size, access), pmp.config};
}

bool Translation::bus_fails(u64 physical, unsigned size, Access access) const {
  return std::ranges::any_of(bus_errors_, [&](const Region& region) {
    return (region.access & access) != 0 && region.overlaps(physical, size);
  });
}

Translation::Result Translation::translate_fetch(const Csrs& csrs, u64 address, Mode mode) {
  const Result result = translate(csrs, address, 2, kFetch, mode);
  if (!result.allowed) return result;

  // The result holds up to the nearest edge of any region.
  u64 low = 0;
  u64 high = last_address_;
  const auto clip = [&](const Region& region) {
    for (const u64 edge : {region.base, region.end()}) {
      if (edge <= address) low = std::max(low, edge);
      if (edge > address) high = std::min(high, edge);
    }
  };
  for (const PmpRule& rule : csrs.pmp_rules()) clip(rule.region);
  for (const Region& region : bus_errors_) clip(region);
  fetchable_ = {{low, high - low}, csrs.pmp_changes(), mode, result.pmp_config};
  return result;
}

}  // namespace rvscout
