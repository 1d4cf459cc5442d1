// Physical memory protection: the active entries, and the check of one access against them.
#pragma once

#include <vector>

#include "arch/isa/csr.hpp"
#include "base/region.hpp"

namespace rvscout {

struct PmpRule {
  Region region;  // may be empty
  u8 config = 0;
  u8 entry = 0;
};

struct PmpVerdict {
  bool allowed = true;
  u8 config = 0;  // of the entry that matched; 0 if none did
};

// The addresses that an entry covers. Both address registers are as software reads them.
Region pmp_region(u8 config, u64 address, u64 previous_address);

// Whether the entry that matches an access lets it through. `config` is 0 if none matches.
constexpr bool pmp_allows(u8 config, Access access, Mode mode) {
  return (mode == Mode::machine && (config & pmpcfg::kLock) == 0) || (config & access) != 0;
}

// `rules` is in priority order, for a core that implements PMP.
inline PmpVerdict check_pmp(const std::vector<PmpRule>& rules, u64 address, unsigned size, Access access, Mode mode) {
  for (const PmpRule& rule : rules) {
    if (!rule.region.overlaps(address, size)) continue;
    return {rule.region.contains(address, size) && pmp_allows(rule.config, access, mode), rule.config};
  }
  return {pmp_allows(0, access, mode), 0};
}

}  // namespace rvscout
