#include "coverage/holes/inventory.hpp"

#include <algorithm>
#include <tuple>

namespace rvscout {
namespace {

constexpr std::size_t kAbsent = std::string_view::npos;

// As in "toggle top.alu." or "hazard ".
std::size_t head_size(const ShownPoint& point) {
  const std::size_t at =
      point.group.empty() ? kAbsent : point.name.find(point.group, point.is_bin() ? 0 : point.name.find(' '));
  return at == kAbsent ? 0 : std::min(at + point.group.size() + 1, point.name.size());
}

// Without what tells a site's points apart, as in "[3]:0->1 #2".
std::string_view label_of(const ShownPoint& point, std::string_view rest) {
  if (point.is_bin()) return rest.substr(0, rest.find(' '));
  const std::string_view numberless = rest.substr(0, rest.find_last_not_of("0123456789") + 1);
  if (numberless.ends_with(" #")) rest = numberless.substr(0, numberless.size() - 2);
  if (!point.is_toggle()) return rest;
  if (rest.ends_with(":0->1") || rest.ends_with(":1->0")) rest = rest.substr(0, rest.rfind(':'));
  while (rest.ends_with(']') && rest.rfind('[') != kAbsent) rest = rest.substr(0, rest.rfind('['));
  return rest;
}

}  // namespace

Inventory::Inventory(std::vector<ShownPoint> all) : points(std::move(all)) {
  using Key = std::tuple<u32, std::string_view, std::string_view, std::string_view, std::string_view>;
  std::map<Key, u32> known;
  auto found = known.end();
  for (const ShownPoint& point : points) {
    const std::string_view head = point.name.substr(0, head_size(point));
    const std::string_view label = label_of(point, point.name.substr(head.size()));
    const Key key{point.line, point.name.substr(0, head.size() + label.size()), point.group, point.file, point.kind};
    // Most points are at the site of the one before.
    if (found == known.end() || found->first != key) found = known.try_emplace(key, sites.size()).first;
    if (found->second == sites.size()) sites.push_back({head, label});
    sites[found->second].points.push_back(site_of.size());
    site_of.push_back(found->second);
  }
}

}  // namespace rvscout
