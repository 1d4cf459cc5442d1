#include "coverage/baseline.hpp"

#include <algorithm>
#include <unordered_map>

#include "base/error.hpp"
#include "base/text.hpp"

namespace rvscout {
namespace {

struct Key {
  std::string place;  // the same in every instance, and in every testbench
  std::string_view instance;
};

Key read_key(std::string_view key) {
  std::array<std::string_view, 4> parts;
  Key result;
  for (const std::string_view field : split(key, "\1")) {
    const std::size_t end = std::min(field.find('\2'), field.size() - 1);
    const std::string_view name = field.substr(0, end);
    const std::string_view value = field.substr(end + 1);
    if (name == "f") parts[0] = value.substr(value.rfind('/') + 1);
    if (name == "l") parts[1] = value;
    if (name == "n") parts[2] = value;
    if (name == "o") parts[3] = value;
    if (name == "h") result.instance = value;
  }
  for (const std::string_view part : parts) (result.place += part) += '\1';
  return result;
}

// Whether their instance is ours under another top. Verilator writes `*` for what differs between
// instances that share a point.
bool is_same_instance(std::string_view theirs, std::string_view ours) {
  const std::size_t top = ours.find('.', ours.starts_with("TOP.") ? 4 : 0);
  if (top == std::string_view::npos) return true;
  const std::string below_top(ours.substr(top));
  for (std::size_t at = 0; (at = theirs.find_first_of(".*", at)) != std::string_view::npos; ++at) {
    if (matches_pattern(theirs.substr(at), below_top)) return true;
  }
  return false;
}

}  // namespace

HitSet read_baseline(const fs::path& path, const std::vector<Point>& points) {
  std::unordered_multimap<std::string, std::pair<std::size_t, std::string_view>> ours;
  for (std::size_t point = 0; point < points.size(); ++point) {
    if (points[point].key.empty()) continue;
    Key key = read_key(points[point].key);
    ours.emplace(std::move(key.place), std::pair(point, key.instance));
  }
  const std::string text = read_file(path);
  HitSet hits(points.size());
  bool any = false;
  std::size_t number = 0;
  for (std::size_t start = text.starts_with("\xef\xbb\xbf") ? 3 : 0, stop = 0; start < text.size(); start = stop + 1) {
    stop = std::min(text.find('\n', start), text.size());
    const std::string_view line = trimmed(std::string_view(text).substr(start, stop - start));
    ++number;
    if (line.empty() || line.starts_with('#')) continue;
    const std::size_t end = line.rfind("' ");
    const auto count = line.starts_with("C '") && end != std::string_view::npos
                           ? parse_integer(trimmed(line.substr(end + 2)))
                           : std::nullopt;
    if (!count)
      throw InputError("{}:{}: expected a point of a Verilator coverage file, as in C '...' 12", path.string(), number);
    const Key key = read_key(line.substr(3, end - 3));
    for (auto [each, last] = ours.equal_range(key.place); each != last; ++each) {
      if (!is_same_instance(key.instance, each->second.second)) continue;
      any = true;
      if (*count != 0) hits.add(each->second.first);
    }
  }
  if (!any)
    throw InputError(
        "{}: it has none of this core's points. It must come from the same sources and version of Verilator",
        path.string());
  return hits;
}

}  // namespace rvscout
