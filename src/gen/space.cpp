#include "gen/space.hpp"

#include <algorithm>

namespace rvscout {

void Space::reset(const std::vector<Region>& regions) {
  pieces_.clear();
  for (const Region& region : regions) release(region);
}

std::optional<Region> Space::take_from(Pieces::iterator piece, u64 from, const Request& request) {
  Region& free = piece->second;
  const u64 address = align_up(std::max({from, free.base, request.lowest}), request.alignment);
  if ((free.access & request.access) != request.access || address > request.highest ||
      !free.contains(address, request.size)) {
    return std::nullopt;
  }
  const Region before{free.base, address - free.base, free.access};
  const Region taken{address, std::clamp(request.up_to, request.size, free.end() - address), free.access};
  free = {taken.end(), free.end() - taken.end(), free.access};
  if (before.size >= kSmallest) pieces_.emplace_hint(piece, before.end(), before);
  if (free.size == 0) pieces_.erase(piece);
  return taken;
}

std::optional<Region> Space::take(const Request& request) {
  const auto nearest = pieces_.upper_bound(request.hint);
  for (auto piece = nearest; piece != pieces_.end() && piece->second.base <= request.highest; ++piece) {
    if (auto taken = take_from(piece, request.hint, request)) return taken;
  }
  // The nearest piece may have room below the hint, so it is tried again.
  for (auto piece = nearest == pieces_.end() ? nearest : std::next(nearest); piece != pieces_.begin();) {
    if ((--piece)->first <= request.lowest) break;
    if (auto taken = take_from(piece, 0, request)) return taken;
  }
  return std::nullopt;
}

bool Space::extend(Region& region, u64 size) {
  constexpr u64 kStep = 256;
  const u64 end = region.end();
  const auto piece = pieces_.upper_bound(end);
  if (piece == pieces_.end() || piece->second.access != region.access) return false;
  const auto more = take_from(piece, end, {end, size, region.access, 1, end, end, kStep});
  if (more) region.size += more->size;
  return more.has_value();
}

void Space::release(Region region) {
  const auto next = pieces_.upper_bound(region.end());
  if (next != pieces_.end() && next->second.base == region.end() && next->second.access == region.access) {
    next->second = {region.base, region.size + next->second.size, region.access};
  } else if (region.size >= kSmallest) {
    pieces_.emplace_hint(next, region.end(), region);
  }
}

}  // namespace rvscout
