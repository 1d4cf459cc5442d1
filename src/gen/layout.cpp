#include "gen/layout.hpp"

#include <algorithm>

#include "gen/emitter.hpp"

namespace rvscout {
namespace {

// The smallest naturally aligned block that holds all the regions.
Region enclosing_block(const std::vector<Region>& regions) {
  u64 differing = 7;
  for (const Region& region : regions) {
    differing |= (region.base ^ regions[0].base) | ((region.end() - 1) ^ regions[0].base);
  }
  const u64 size = bit(std::bit_width(differing));
  return {align_down(regions[0].base, size), size};
}

std::vector<Region> clipped(const std::vector<Region>& regions, Region window) {
  std::vector<Region> inside;
  for (const Region& region : regions) {
    const u64 base = std::max(region.base, window.base);
    const u64 end = std::min(region.end(), window.end());
    if (base < end) inside.push_back({base, end - base, region.access});
  }
  return inside;
}

u64 bytes_with(const std::vector<Region>& regions, u8 access) {
  u64 total = 0;
  for (const Region& region : regions) total += (region.access & access) == access ? region.size : 0;
  return total;
}

class Planner {
 public:
  Planner(const Profile& profile, const Constraints& constraints, const Setting& setting, Space& space, Rng& rng)
      : profile_(profile), constraints_(constraints), setting_(setting), space_(space), rng_(rng) {}

  Layout plan(u64 size) {
    choose_registers();
    layout_.memory = constraints_.memory;
    layout_.background = enclosing_block(layout_.memory);
    const bool guards = profile_.machine_mode && (profile_.pmp_entries > 1 || profile_.bus_errors != 0);
    if (guards && profile_.pmp_entries > 1 && rng_.one_in(4)) guard_outside_background(size);

    space_.reset(layout_.memory);
    const u64 reset = profile_.reset_address;
    layout_.start = take({reset, constraints_.startup.size() + Space::kSmallest, kFetch, 2, reset, reset});
    if (const u64 halt = profile_.debug ? profile_.debug->halt_address : 0; setting_.halts) {
      take({halt, Layout::kDebugHandlerSize, kFetch, 4, halt, halt});
    }
    if (profile_.machine_mode) place_handler();
    layout_.block = take({somewhere(kRead | kWrite), Layout::kDump + 32 * sizeof(u64), kRead | kWrite, 64});
    if (guards && layout_.guarded.size == 0) place_guarded_area(somewhere(kAnyAccess));
    if (layout_.guarded.size != 0 && profile_.bus_errors != 0) choose_bus_errors();
    if (profile_.pmp_entries != 0) {
      layout_.background_entry = rng_.one_in(4) ? rng_.below(profile_.pmp_entries) : profile_.pmp_entries - 1;
    }
    return std::move(layout_);
  }

 private:
  Region take(const Space::Request& request) {
    const auto region = space_.take(request);
    if (!region) Emitter::out_of_memory();
    return *region;
  }

  // The address is either anywhere, or close to the start but out of the first instructions' way.
  u64 somewhere(u8 access) {
    const bool has_own = std::ranges::any_of(layout_.memory, [&](const Region& r) { return r.access == access; });
    if (setting_.far || (has_own && access != kAnyAccess)) return layout_.anywhere(access, rng_);
    return profile_.reset_address + 0x800 + rng_.below(0x1000);
  }

  void choose_registers() {
    u32 free = low_mask(profile_.isa.registers()) & ~(constraints_.reserved_registers | 1);
    const auto set_aside = [&](bool needed) -> u8 {
      if (!needed) return 0;
      const unsigned reg = rng_.pick_bit(free);
      free &= ~(1U << reg);
      return reg;
    };
    layout_.temporary = set_aside(profile_.machine_mode);
    layout_.pointer = set_aside(setting_.interrupts);
    layout_.signature = set_aside(constraints_.self_checking);
    layout_.link = rng_.pick_bit(free);
    layout_.usable = free;
  }

  // Confines the program to half of the memory and puts the guarded area in the other half, where
  // an access can match no PMP entry at all.
  void guard_outside_background(u64 size) {
    const u64 half = layout_.background.size / 2;
    const Region home{align_down(profile_.reset_address, half), half};
    const std::vector<Region> inside = clipped(layout_.memory, home);
    const u64 needed = 64 * size + constraints_.startup.size() + 0x4000;
    const bool fixed_handler = !has_bit(profile_.find_csr(csr::mtvec)->writable, profile_.isa.xlen - 1);
    if (setting_.halts && !home.contains(profile_.debug->halt_address, Layout::kDebugHandlerSize)) return;
    if (fixed_handler || bytes_with(inside, kFetch) < needed || bytes_with(inside, kRead | kWrite) < 0x2000 ||
        !home.contains(profile_.reset_address, constraints_.startup.size() + Space::kSmallest)) {
      return;
    }
    space_.reset(clipped(layout_.memory, {home.base ^ half, half}));
    place_guarded_area((home.base ^ half) + rng_.below(half));
    if (layout_.guarded.size == 0) return;
    layout_.memory = inside;
    layout_.background = home;
  }

  void place_guarded_area(u64 hint) {
    const u64 size = std::max({512U, 8 * profile_.pmp_grain, 8 * profile_.error_granule});
    layout_.guarded = space_.take({hint, size, kAnyAccess, size}).value_or(Region{});
  }

  void place_handler() {
    const CsrSpec& mtvec = *profile_.find_csr(csr::mtvec);
    layout_.vectored = has_bit(mtvec.writable, 0) ? (setting_.vectored || setting_.nmi) && mtvec.use == CsrUse::write
                                                  : has_bit(mtvec.reset, 0);
    const u64 base_bits = align_down(mtvec.writable, 4);
    if (!has_bit(base_bits, profile_.isa.xlen - 1)) {
      const u64 fixed = align_down(mtvec.reset, 4);
      layout_.handler = take({fixed, Layout::kHandlerSize, kFetch, 4, fixed, fixed});
      return;
    }
    // Many cores align a vector table, and we trust the mask only of a CSR that we may test.
    const u64 least = layout_.vectored || mtvec.use != CsrUse::write ? 256 : 4;
    layout_.handler =
        take({somewhere(kAnyAccess), Layout::kHandlerSize, kFetch, std::max(least, base_bits & -base_bits)});
  }

  void choose_bus_errors() {
    const u64 granule = std::max(profile_.error_granule, profile_.isa.xlen / 8);
    const Region area = layout_.guarded;
    for (u64 count = rng_.below(5); count > 0; --count) {
      const u64 base = area.base + align_down(rng_.below(area.size), granule);
      const u64 size = std::min(align_up(1 + rng_.below(area.size / 8), granule), area.end() - base);
      const u8 access = (rng_.one_in(2) ? u64{kAnyAccess} : rng_.below(8)) & profile_.bus_errors;
      if (access != 0) layout_.bus_errors.push_back({base, size, access});
    }
  }

  const Profile& profile_;
  const Constraints& constraints_;
  const Setting& setting_;
  Space& space_;
  Rng& rng_;
  Layout layout_;
};

}  // namespace

u64 Layout::anywhere(u8 access, Rng& rng) const {
  // Each suitable region is as likely as the next, however small. Data prefers regions of its own.
  const Region* chosen = memory.data();
  u64 seen = 0;
  for (const bool exact : {true, false}) {
    for (const Region& region : memory) {
      const bool suits = exact && access != kFetch ? region.access == access : (region.access & access) == access;
      if (suits && rng.one_in(++seen)) chosen = &region;
    }
    if (seen != 0) break;
  }
  return chosen->base + rng.below(chosen->size);
}

Layout plan_layout(const Profile& profile, const Constraints& constraints, const Setting& setting, u64 size,
                   Space& space, Rng& rng) {
  return Planner(profile, constraints, setting, space, rng).plan(size);
}

}  // namespace rvscout
