#include "report/html/data.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <unordered_map>

#include "base/error.hpp"

namespace rvscout {
namespace {

using Json = nlohmann::json;

constexpr int kFormat = 1;
constexpr u64 kLargestFile = u64{256} << 20;

// A point's state is one of these, or else the number of its group of holes.
constexpr int kCovered = -1;
constexpr int kLeftOut = -2;

// Each distinct text is stored once, and known by its place.
class Texts {
 public:
  u32 operator()(std::string_view text) {
    const auto [entry, is_new] = places_.try_emplace(text, all.size());
    if (is_new) all.push_back(text);
    return entry->second;
  }
  std::vector<std::string_view> all;

 private:
  std::unordered_map<std::string_view, u32> places_;
};

// In columns, site by site.
Json point_data(const Inventory& inventory, const std::vector<HoleGroup>& holes, std::span<const u32> witnesses) {
  std::vector<int> group_of(inventory.points.size());
  for (std::size_t group = 0; group < holes.size(); ++group) {
    for (const u32 point : holes[group].points) group_of[point] = group;
  }
  Texts texts;
  std::vector<std::array<u32, 8>> sites;
  std::vector<u32> tails;
  std::vector<u64> counts;
  std::vector<int> states;
  std::vector<int> programs;
  std::map<u32, std::vector<u32>> unrun;
  for (const Site& site : inventory.sites) {
    const ShownPoint& first = inventory.first(site);
    if (first.is_hole() && first.unrun_lines.size() > 1) unrun.emplace(sites.size(), first.unrun_lines);
    sites.push_back({texts(first.kind), texts(first.group), texts(first.module), texts(first.file), first.line,
                     texts(site.head), texts(site.label), static_cast<u32>(site.points.size())});
    for (const u32 index : site.points) {
      const ShownPoint& point = inventory.points[index];
      tails.push_back(texts(point.name.substr(site.head.size() + site.label.size())));
      counts.push_back(point.count);
      states.push_back(!point.counted ? kLeftOut : point.covered ? kCovered : group_of[index]);
      programs.push_back(witnesses.empty() ? -1 : static_cast<int>(witnesses[index]));
    }
  }
  Json data;
  data["texts"] = texts.all;
  data["sites"] = sites;
  data["unrun"] = unrun;
  data["tail"] = tails;
  data["count"] = counts;
  data["state"] = states;
  data["witness"] = programs;
  return data;
}

bool is_deeper(const Json& json, int levels) {
  return json.is_structured() && (levels == 0 || std::any_of(json.begin(), json.end(), [&](const Json& part) {
                                    return is_deeper(part, levels - 1);
                                  }));
}

// `types` has an example of each part that must be there.
Json read_json(const fs::path& path, const Json& types) {
  constexpr int kDeepest = 16;
  Json json;
  try {
    json = Json::parse(read_file(path, kLargestFile));
  } catch (const Json::exception& error) {
    throw InputError("{}: {}", path.string(), error.what());
  }
  if (is_deeper(json, kDeepest)) throw InputError("{}: it nests past the limit of {} levels", path.string(), kDeepest);
  if (!json.contains("format") || json["format"] != kFormat) {
    throw InputError("{}: this version of rvscout reads format {}", path.string(), kFormat);
  }
  for (const auto& [key, example] : types.get_ref<const Json::object_t&>()) {
    if (json[key].type() != example.type()) {
      throw InputError("{}: `{}` should be a JSON {}", path.string(), key, example.type_name());
    }
  }
  return json;
}

// The folder that a summary names is not trusted to lie in the run's.
std::vector<std::string> finding_texts(const fs::path& run, const Json& findings) {
  std::vector<std::string> texts;
  for (const Json& finding : findings) {
    const fs::path path = run / "findings" / fs::path(finding.value("dir", "")).filename() / "finding.txt";
    std::error_code ignored;
    const std::string text = fs::is_regular_file(path, ignored) ? read_file(path, kLargestFile) : "";
    // The page gives the command itself, for wherever the folder is by then.
    texts.push_back(text.substr(0, text.rfind("\nTo run it again:")));
  }
  return texts;
}

}  // namespace

Json report_data(const fs::path& run, Json summary, const std::string& curve, const Inventory& inventory,
                 const std::vector<HoleGroup>& holes, std::span<const u32> witnesses) {
  Json data{{"format", kFormat}, {"curve", curve}, {"holes", Json::array()}, {"limits", Json::array()}};
  data["findings"] = finding_texts(run, summary.at("findings"));
  data["summary"] = std::move(summary);
  data["points"] = point_data(inventory, holes, witnesses);
  data["sources"] = inventory.sources;
  for (const HoleGroup& group : holes)
    data["holes"].push_back({{"title", group.title}, {"reason", group.reason}, {"size", group.size}});
  return data;
}

std::string to_text(const Json& data) { return data.dump(-1, ' ', false, Json::error_handler_t::replace); }

Json read_report_data(const fs::path& path) {
  return read_json(path, {{"summary", Json::object()},
                          {"curve", ""},
                          {"findings", Json::array()},
                          {"limits", Json::array()},
                          {"points", Json::object()},
                          {"holes", Json::array()},
                          {"sources", Json::object()}});
}

}  // namespace rvscout
