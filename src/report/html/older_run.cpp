#include "report/html/older_run.hpp"

#include <nlohmann/json.hpp>

#include "base/error.hpp"
#include "base/text.hpp"
#include "coverage/formats/reading.hpp"
#include "report/html/data.hpp"
#include "report/review.hpp"

namespace rvscout {
namespace {

constexpr std::string_view kPartial =
    "This run has no report.json, so the report was made from its other files. It lacks the source text, the "
    "functional bins that were covered and the learner, and the tree also counts hit points that were left out.";

std::string text_of(const fs::path& path) {
  const std::string text = read_file(path);
  return text.substr(text.starts_with("\xef\xbb\xbf") ? 3 : 0);
}

// Without its source text and its number, which coverage.dat does not give.
std::string_view bare(std::string_view name) { return name.substr(0, std::min(name.find(" @ "), name.find(" #"))); }

// coverage.dat has the RTL's points, and holes.txt says which of those with no hits are counted,
// under their whole names. Both must outlive the result.
std::vector<ShownPoint> shown_points(const Reading& reading, std::string_view holes) {
  std::vector<ShownPoint> all;
  std::multimap<std::string, std::size_t, std::less<>> unhit;
  for (const Point& point : reading.points) {
    const std::size_t index = all.size();
    ShownPoint& shown = all.emplace_back(shown_point(point, reading.counts[index]));
    shown.counted = shown.covered;
    if (point.kind == "user") shown.kind = kFunctional;
    if (!shown.covered) unhit.emplace(fmt::format("{}:{}: {}", point.file, point.line, bare(point.name)), index);
  }
  for (const std::string_view line : split(holes, "\r\n")) {
    const std::size_t colon = line.find(": ");
    if (colon == std::string_view::npos) {
      all.push_back({kFunctional, line, line.substr(0, line.find(' '))});
      continue;
    }
    const std::string_view name = line.substr(colon + 2);
    const auto found = unhit.find(line.substr(0, colon + 2 + bare(name).size()));
    if (found == unhit.end()) {
      all.push_back({name.substr(0, name.find(' ')), name});
      continue;
    }
    all[found->second].name = name;
    all[found->second].counted = true;
    unhit.erase(found);
  }
  return all;
}

}  // namespace

nlohmann::json older_run_data(const fs::path& run) {
  const nlohmann::json summary = read_summary(run / "summary.json");
  const Reading reading = fs::exists(run / "coverage.dat") ? read_coverage(run / "coverage.dat") : Reading{};
  const std::string holes = text_of(run / "holes.txt");
  const Inventory inventory(shown_points(reading, holes));
  try {
    const nlohmann::json& unchecked = summary.at("unchecked");
    const Limits limits{summary.at("untested_extensions"), summary.at("idle_inputs"), unchecked.at("custom_results"),
                        unchecked.at("csr_reads")};
    Facts facts;
    for (const std::string& port : limits.idle_inputs) facts.add_idle_input(port);
    nlohmann::json data =
        report_data(run, summary, text_of(run / "curve.csv"), inventory, group_holes(inventory, facts));
    data["limits"] = limits.lines();
    data["partial"] = kPartial;
    return data;
  } catch (const nlohmann::json::exception& error) {
    throw InputError("{}: {}", (run / "summary.json").string(), error.what());
  }
}

}  // namespace rvscout
