#include "coverage/holes/holes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <tuple>

namespace rvscout {
namespace {

std::string place_of(const ShownPoint& point) {
  if (point.is_bin()) return fmt::format("Bins of {}", point.group);
  const std::string_view sort = point.is_functional() ? "Cover points" : point.is_toggle() ? "Toggles" : "Logic";
  const std::string_view place = point.group.empty() ? point.file : point.group;
  return fmt::format("{} in {}", sort, place.empty() ? "the design" : place);
}

std::vector<u32> in_source_order(const Inventory& inventory) {
  std::vector<u32> order(inventory.sites.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](u32 site) {
    const ShownPoint& point = inventory.first(inventory.sites[site]);
    return std::tuple(point.group, point.file, point.line);
  });
  return order;
}

}  // namespace

std::vector<HoleGroup> group_holes(const Inventory& inventory, const Facts& facts) {
  const std::vector<std::optional<Reason>> by_site = explain_sites(inventory, facts);
  std::vector<HoleGroup> groups;
  std::map<std::string, std::size_t> by_title;
  for (const u32 site : in_source_order(inventory)) {
    const std::optional<Reason>& shared = by_site[site];
    const Reason unknown{place_of(inventory.first(inventory.sites[site]))};
    for (const u32 index : inventory.sites[site].points) {
      const ShownPoint& point = inventory.points[index];
      if (!point.is_hole()) continue;
      const Reason* known = shared ? &*shared : explain_point(point, facts);
      const Reason& reason = known != nullptr ? *known : unknown;
      const auto [entry, is_new] = by_title.try_emplace(reason.title, groups.size());
      HoleGroup& group = is_new ? groups.emplace_back(HoleGroup{reason.title, reason.text}) : groups[entry->second];
      if (is_new || known != nullptr || !point.is_toggle() || inventory.site_of[group.points.back()] != site)
        ++group.size;
      group.points.push_back(index);
    }
  }
  std::ranges::stable_sort(groups, std::greater{}, [](const HoleGroup& group) {
    return std::tuple(group.reason.empty(), group.size, group.points.size());
  });
  return groups;
}

}  // namespace rvscout
