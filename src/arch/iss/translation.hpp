// The one way from a virtual address to memory. Every fetch, load and store takes it.
#pragma once

#include <vector>

#include "arch/iss/csrs.hpp"

namespace rvscout {

// No mode has paging, so a physical address equals the virtual one. The PMP or the bus may refuse it.
class Translation {
 public:
  struct Result {
    u64 physical = 0;
    bool allowed = false;
    u8 pmp_config = 0;  // of the entry that matched, or 0 if none did
  };

  explicit Translation(const Profile& profile)
      : has_pmp_(profile.pmp_entries != 0), last_address_(profile.isa.mask()) {}

  // `bus_errors` are the ranges where the bus fails, by kind of access.
  void reset(const std::vector<Region>& bus_errors) {
    bus_errors_ = bus_errors;
    forget();
  }

  [[nodiscard]] Result translate(const Csrs& csrs, u64 address, unsigned size, Access access, Mode mode) const;
  [[nodiscard]] bool bus_fails(u64 physical, unsigned size, Access access) const;

  // Translates two bytes of an instruction. If they are allowed, it remembers how far around them that holds.
  Result translate_fetch(const Csrs& csrs, u64 address, Mode mode);
  // What `translate_fetch` would give for both halves of an instruction, if that is remembered.
  [[nodiscard]] std::optional<Result> recall_fetch(const Csrs& csrs, u64 address, Mode mode) const {
    const bool holds = fetchable_.range.contains(address, 4) && fetchable_.mode == mode &&
                       fetchable_.pmp_changes == csrs.pmp_changes();
    return holds ? std::optional<Result>({address, true, fetchable_.pmp_config}) : std::nullopt;
  }
  // Call when the CSRs are replaced as a whole.
  void forget() { fetchable_ = {}; }

 private:
  struct Fetchable {
    Region range;
    u64 pmp_changes = 0;
    Mode mode = Mode::machine;
    u8 pmp_config = 0;
  };

  bool has_pmp_;
  u64 last_address_;
  std::vector<Region> bus_errors_;
  Fetchable fetchable_;
};

}  // namespace rvscout
