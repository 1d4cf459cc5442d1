// Turning each report of a build into hits over one list of points.
#include <fmt/format.h>

#include "base/error.hpp"
#include "coverage/formats/table.hpp"

namespace rvscout {
namespace {

bool is_functional_kind(std::string_view kind) {
  return kind == "user" || kind == "covergroup" || kind == "directive" || kind.starts_with("cover_");
}

// The numbers in Verilator's names follow the order of the file, which keys do not.
const std::string& identity_of(const Point& point) { return point.key.empty() ? point.name : point.key; }

std::string part_name(const Point& point) { return point.kind + ' ' + point.group; }

}  // namespace

std::vector<Point> stand_ins(const Unlisted& unlisted) {
  std::vector<Point> points(unlisted.ratio.total, unlisted.like);
  for (std::size_t i = 0; i < points.size(); ++i) {
    points[i].name = fmt::format("{}{}{})", part_name(unlisted.like), kStandInMark, i + 1);
  }
  return points;
}

// What one report says about one part.
struct Universe::Seen {
  bool is_mentioned = false;
  Ratio unlisted;
  u64 new_hits = 0;  // listed as hit, under names that the first report lacked
};

Universe::Universe(const Reading& first) : points_(first.points) {
  if (first.points.empty() && (first.holes_only.empty() || first.unlisted.empty())) {
    throw InputError("{}: it has only totals, and a run needs points. {}", first.source,
                     advice_on_points(first.format));
  }
  for (const Unlisted& each : first.unlisted) std::ranges::move(stand_ins(each), std::back_inserter(points_));
  for (u32 number = 0; number < points_.size(); ++number) {
    Point& point = points_[number];
    const auto [entry, is_new] = part_numbers_.try_emplace(part_name(point), parts_.size());
    if (is_new) parts_.push_back({point.kind});
    Part& part = parts_[entry->second];
    const bool is_named = number < first.points.size();
    (is_named ? part.named : part.stand_ins).push_back(number);
    if (is_named) point_numbers_.emplace(identity_of(point), number);
    if (is_functional_kind(point.kind)) point.kind = kFunctional;
  }
}

HitSet Universe::hits(const Reading& reading) const {
  HitSet hits(points_.size());
  HitSet listed(points_.size());
  std::vector<Seen> seen(parts_.size());
  bool has_any = false;
  const auto mention = [&](const Point& point) -> Seen* {
    const auto found = part_numbers_.find(part_name(point));
    if (found == part_numbers_.end()) return nullptr;
    has_any = seen[found->second].is_mentioned = true;
    return &seen[found->second];
  };
  for (std::size_t i = 0; i < reading.points.size(); ++i) {
    const Point& point = reading.points[i];
    if (const auto found = point_numbers_.find(identity_of(point)); found != point_numbers_.end()) {
      has_any = true;
      listed.add(found->second);
      if (reading.counts[i] != 0) hits.add(found->second);
      if (!reading.holes_only.empty()) mention(point);
    } else if (Seen* part = mention(point); part != nullptr && reading.counts[i] != 0) {
      ++part->new_hits;
    }
  }
  for (const Unlisted& each : reading.unlisted) {
    if (Seen* part = mention(each.like)) part->unlisted = each.ratio;
  }
  if (!has_any) throw InputError("{}: it has none of the points of this build's first report", reading.source);
  for (std::size_t i = 0; i < parts_.size(); ++i) {
    const u64 size = parts_[i].named.size() + parts_[i].stand_ins.size();
    if (!seen[i].is_mentioned && reading.holes_only.contains(parts_[i].kind)) seen[i].unlisted = {size, size};
    add_unlisted(parts_[i], seen[i], listed, hits);
  }
  return hits;
}

// A named point that the report leaves out is known to be hit only if all that it leaves out are.
void Universe::add_unlisted(const Part& part, const Seen& seen, const HitSet& listed, HitSet& hits) {
  u64 spare = seen.unlisted.covered;
  for (const u32 point : part.named) {
    if (spare == 0) break;
    if (listed.has(point)) continue;
    --spare;
    if (seen.unlisted.covered == seen.unlisted.total) hits.add(point);
  }
  const u64 count = std::min<u64>(seen.new_hits + spare, part.stand_ins.size());
  for (u64 i = 0; i < count; ++i) hits.add(part.stand_ins[i]);
}

std::vector<std::string> Universe::disagreements(const HitSet& hits, const Reading& reading) const {
  std::map<std::string, std::pair<Ratio, Ratio>> kinds;
  for (const auto& [kind, ratio] : reading.totals) kinds[kind].second = ratio;
  for (const Part& part : parts_) {
    Ratio& ours = kinds[part.kind].first;
    for (const auto* points : {&part.named, &part.stand_ins}) {
      for (const u32 point : *points) ours += {hits.has(point) ? 1U : 0U, 1};
    }
  }
  std::vector<std::string> lines;
  for (const auto& [kind, ratios] : kinds) {
    const auto& [ours, theirs] = ratios;
    // A list of holes does not count the instances that have none.
    const bool same_points =
        ours.total == theirs.total || (ours.total > theirs.total && reading.holes_only.contains(kind));
    if (same_points && ours.total - ours.covered == theirs.total - theirs.covered) continue;
    lines.push_back(fmt::format("{}: rvscout counts {} of {}, but {} states {} of {}", kind, ours.covered, ours.total,
                                reading.source, theirs.covered, theirs.total));
  }
  return lines;
}

}  // namespace rvscout
