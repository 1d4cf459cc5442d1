#include "coverage/model/tally.hpp"

#include <algorithm>

#include "base/files.hpp"

namespace rvscout {

Tally::Tally(const std::vector<Point>& points, std::vector<Excluded> excluded)
    : points_(points),
      excluded_(std::move(excluded)),
      counted_(points.size()),
      covered_(counted_),
      saturated_(counted_),
      packets_(points.size()) {
  HitSet left_out(points.size());
  for (const Excluded& each : excluded_) {
    for (const u32 point : each.points) left_out.add(point);
  }
  for (u32 point = 0; point < points.size(); ++point) {
    if (left_out.has(point)) continue;
    counted_.add(point);
    ++(points[point].is_functional() ? functional_ : code_).total;
  }
}

u32 Tally::add(const HitSet& hits) {
  u32 fresh = 0;
  hits.for_each_outside(saturated_, [&](std::size_t point) {
    const u32 count = ++packets_[point];
    if (count == kSaturated) saturated_.add(point);
    if (count == 1 && cover(point)) ++fresh;
  });
  return fresh;
}

bool Tally::cover(std::size_t point) {
  if (covered(point)) return false;
  covered_.add(point);
  if (counted(point)) ++(points_[point].is_functional() ? functional_ : code_).covered;
  return counted(point);
}

void Tally::add_baseline(const HitSet& hits) {
  hits.for_each([&](std::size_t point) { baseline_ += cover(point) ? 1 : 0; });
}

void Tally::add_exact(std::span<const u64> counts) {
  exact_.resize(std::max(exact_.size(), counts.size()));
  for (std::size_t point = 0; point < counts.size(); ++point) exact_[point] += counts[point];
}

std::map<std::string, Ratio> Tally::by_kind() const {
  std::map<std::string, Ratio> kinds{{"line", {}}, {"branch", {}}, {"toggle", {}}, {std::string(kFunctional), {}}};
  counted_.for_each([&](std::size_t point) {
    Ratio& ratio = kinds[points_[point].kind];
    ++ratio.total;
    ratio.covered += covered(point) ? 1 : 0;
  });
  return kinds;
}

std::string Tally::digest() const {
  std::vector<std::string_view> names;
  covered_.for_each([&](std::size_t point) { names.push_back(points_[point].name); });
  std::ranges::sort(names);
  std::string text;
  for (const std::string_view name : names) (text += name) += '\n';
  return rvscout::digest(text);
}

}  // namespace rvscout
