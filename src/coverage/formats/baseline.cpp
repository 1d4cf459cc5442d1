#include "coverage/formats/baseline.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "coverage/formats/lines.hpp"
#include "coverage/formats/source_lines.hpp"
#include "coverage/formats/table.hpp"
#include "coverage/formats/verilator_file.hpp"

namespace rvscout {
namespace {

// One of our instances below the core's top, as in ".alu". Testbenches differ above that. In the
// portable one, the core is `dut`.
std::string_view below_top(std::string_view group) {
  group.remove_prefix(std::min(group.find('.'), group.size()));
  if (group == ".dut" || group.starts_with(".dut.")) take_prefix(group, ".dut");
  return group;
}

// Verilator writes `*` for what differs between instances that share a point.
bool is_same_instance(std::string_view theirs, std::string_view ours) {
  if (below_top(ours).empty() || theirs.ends_with(below_top(ours))) return true;
  if (!mentions(theirs, "*")) return false;
  const std::string path(below_top(ours));
  for (std::size_t at = 0; (at = theirs.find_first_of(".*", at)) != std::string_view::npos; ++at) {
    if (matches_pattern(theirs.substr(at), path)) return true;
  }
  return false;
}

// Places are the same in every instance and every testbench. They come in four forms.
std::string key_place(const Point& point) {
  const VerilatorKey key(point.key);
  return fmt::format("key {}:{}:{} {}", base_name(key.file), key.line, key.column, key.comment);
}

std::string name_place(const Point& point) {
  const std::string_view kind = std::string_view(point.name).substr(0, point.name.find(' '));
  const std::string_view file = point.group == point.file ? point.file : base_name(point.file);
  return fmt::format("name {} {} {}:{} {}", kind, point.module, file, point.line, label_of(point));
}

std::string toggle_place(const Point& point, std::string_view bit, std::string_view direction) {
  return fmt::format("toggle {} {}{}", point.module, bit, direction);
}

std::string line_place(const Point& point, u32 line) { return fmt::format("line {}:{}", base_name(point.file), line); }

// A toggle of one bit. With no direction, Verilator's needs either, and IMC's needs both.
struct Toggle {
  explicit Toggle(const Point& point) : bit(label_of(point)) {
    if (bit.ends_with(kRise) || bit.ends_with(kFall)) direction = bit.substr(bit.size() - kRise.size());
    bit.remove_suffix(direction.size());
    is_either = direction.empty() && !point.key.empty();
  }

  static constexpr std::string_view kRise = ":0->1";
  static constexpr std::string_view kFall = ":1->0";
  std::string_view bit;
  std::string_view direction;
  bool is_either = false;
};

// The lines whose running shows that the point was hit, provided that no other point has them.
// The line of an `if` or a loop runs whether or not its body does.
bool is_proof(const Point& point, u32 line) {
  if (point.key.empty()) return point.kind != "block";
  return line != point.line || VerilatorKey(point.key).comment == "case";
}

class Matcher {
 public:
  Matcher(const std::vector<Point>& points, bool theirs_have_keys)
      : points_(points), hits_(points.size()), halves_{hits_, hits_} {
    for (u32 number = 0; number < points.size(); ++number) {
      const Point& point = points[number];
      if (theirs_have_keys && !point.key.empty()) {
        places_[key_place(point)].push_back(number);
        continue;
      }
      if (point.kind == "toggle") {
        const Toggle toggle(point);
        places_[toggle_place(point, toggle.bit, "")].push_back(number);
      } else if (point.key.empty() && !label_of(point).empty()) {
        places_[name_place(point)].push_back(number);
      }
      for (const u32 line : lines_of(point)) places_[line_place(point, line)].push_back(number);
    }
  }

  void add(const Point& theirs, bool is_instance, bool is_hit) {
    const auto same = [&](u32 point) {
      if (is_hit) hits_.add(point);
    };
    if (!theirs.key.empty()) visit(key_place(theirs), theirs, is_instance, same);
    if (theirs.kind == "toggle") {
      const Toggle toggle(theirs);
      visit(toggle_place(theirs, toggle.bit, ""), theirs, is_instance, [&](u32 point) {
        if (is_hit) add_toggle(toggle, point);
      });
    } else if (theirs.key.empty()) {
      visit(name_place(theirs), theirs, is_instance, same);
    }
    for (const u32 line : lines_of(theirs)) {
      std::vector<u32> found;
      visit(line_place(theirs, line), theirs, is_instance, [&](u32 point) { found.push_back(point); });
      if (found.size() != 1 || !is_proof(points_[found[0]], line)) continue;
      lines_.try_emplace({found[0], line}, true).first->second &= is_hit;
    }
  }

  [[nodiscard]] bool has_matched() const { return has_matched_; }

  HitSet finish() {
    hits_.add(halves_[0] & halves_[1]);
    for (const auto& [place, all_ran] : lines_) {
      if (all_ran) hits_.add(place.first);
    }
    return hits_;
  }

 private:
  // Visits our points at the place that are in their instance. Of two that fit, such as a.x and
  // a.b.x, it is the longer. A report by file or by module speaks only for a lone instance.
  template <class Visit>
  void visit(const std::string& place, const Point& theirs, bool is_instance, Visit&& each) {
    const auto found = places_.find(place);
    if (found == places_.end()) return;
    std::vector<u32> fitting;
    std::size_t longest = 0;
    for (const u32 point : found->second) {
      const std::string& group = points_[point].group;
      if (!is_instance && group != points_[found->second[0]].group) return;
      if (is_instance && !is_same_instance(theirs.group, group)) continue;
      fitting.push_back(point);
      longest = std::max(longest, below_top(group).size());
    }
    for (const u32 point : fitting) {
      has_matched_ = true;
      if (below_top(points_[point].group).size() == longest || mentions(theirs.group, "*")) each(point);
    }
  }

  void add_toggle(const Toggle& theirs, u32 point) {
    const Toggle ours(points_[point]);
    if (ours.is_either || (!theirs.is_either && (theirs.direction.empty() || theirs.direction == ours.direction))) {
      hits_.add(point);
    } else if (ours.direction.empty() && !theirs.direction.empty()) {
      halves_[theirs.direction == Toggle::kRise ? 0 : 1].add(point);
    }
  }

  const std::vector<Point>& points_;
  std::unordered_map<std::string, std::vector<u32>> places_;
  HitSet hits_;
  std::array<HitSet, 2> halves_;               // our toggles that have risen, and fallen
  std::map<std::pair<u32, u32>, bool> lines_;  // by our point and line: whether all of theirs there were hit
  bool has_matched_ = false;
};

// Where a report leaves out only points that are hit, ours in that instance that it does not name are.
// That holds only if they are the same points, and so of the same tool and number.
void add_unlisted(const Table& table, const std::vector<Point>& points, HitSet& hits, bool& has_matched) {
  std::unordered_map<std::string, std::vector<u32>> parts;
  for (u32 point = 0; point < points.size(); ++point) {
    const std::string& name = points[point].name;
    if (points[point].key.empty()) parts[name.substr(0, name.find(' ') + 1) + points[point].group].push_back(point);
  }
  for (const Section& section : table.sections) {
    const auto part = parts.find(section.kind + ' ' + section.group);
    const Ratio unlisted = section.unlisted();
    if (part == parts.end() || part->second.size() != section.total().total) continue;
    if (unlisted.total == 0 || unlisted.covered != unlisted.total) continue;
    has_matched = true;
    std::set<std::string> listed;
    for (std::size_t row = 0; row < section.rows.size(); ++row) listed.insert(point_of(table, section, row).name);
    std::vector<u32> unnamed;
    for (const u32 point : part->second) {
      if (listed.erase(points[point].name) == 0) unnamed.push_back(point);
    }
    // Any that it lists and we do not name are among our stand-ins, which come last.
    const auto is_stand_in = [&](u32 point) { return mentions(points[point].name, kStandInMark); };
    if (listed.size() > static_cast<std::size_t>(std::ranges::count_if(unnamed, is_stand_in))) continue;
    for (std::size_t i = 0; i < unnamed.size() - listed.size(); ++i) hits.add(unnamed[i]);
  }
}

}  // namespace

HitSet read_baseline(const fs::path& path, const std::vector<Point>& points) {
  const Table table = parse_table(read_file(path), path.string());
  if (!table.sections.empty() || !table.summary.empty() || table.percent) table.require_points("a baseline");
  Matcher matcher(points, table.format == "Verilator");
  for (const Section& section : table.sections) {
    for (std::size_t row = 0; row < section.rows.size(); ++row) {
      matcher.add(point_of(table, section, row), section.is_instance, section.rows[row].count != 0);
    }
  }
  HitSet hits = matcher.finish();
  bool has_matched = matcher.has_matched();
  add_unlisted(table, points, hits, has_matched);
  if (!has_matched) {
    throw InputError("{}: {}it has none of this core's points. It must come from the same sources{}", path.string(),
                     table.sections.empty() ? "no data: " : "",
                     table.format == "Verilator" ? " and version of Verilator" : "");
  }
  if (hits.count() == 0 && !table.holes_only.empty()) {
    throw InputError("{}: it lists only holes, which do not show what ran. {}", path.string(),
                     advice_on_points(table.format));
  }
  return hits;
}

}  // namespace rvscout
