#include "report/files.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "coverage/formats/reading.hpp"
#include "coverage/formats/verilator_file.hpp"
#include "report/html/page.hpp"
#include "report/review.hpp"

namespace rvscout {
namespace {

using Json = nlohmann::ordered_json;

Json to_json(const Ratio& ratio) { return {{"covered", ratio.covered}, {"total", ratio.total}}; }

Json exclusions(const Tally& tally) {
  Json all = Json::array();
  for (const Excluded& each : tally.excluded()) {
    all.push_back({{"what", each.what},
                   {"reason", each.reason},
                   {"points", each.points.size()},
                   {"hit", std::ranges::count_if(each.points, [&](u32 point) { return tally.covered(point); })}});
  }
  return all;
}

Json waivers(const Results& results) {
  Json all = Json::array();
  for (const Waiver& waiver : results.target.profile.waivers) {
    all.push_back({{"name", waiver.name},
                   {"reason", waiver.reason},
                   {"generated", !waiver.steers()},
                   {"count", results.unchecked.waived[all.size()]}});
  }
  return all;
}

std::string summary(const Results& results, const Search* search) {
  const Totals& totals = results.totals;
  const Tally& tally = results.tally;
  Json json{{"format", 1}, {"target", results.target.name}, {"simulator", results.simulator.name}};
  if (search != nullptr)
    json.update({{"strategy", search->strategy},
                 {"seed", search->seed},
                 {"window", search->window},
                 {"late_points", results.late_points()},
                 {"ran_dry", results.has_run_dry()}});
  json.update({{"complete", results.is_complete},
               {"traced", results.is_traced()},
               {"programs", totals.programs},
               {"cycles", totals.cycles},
               {"instructions", totals.instructions},
               {"seconds", totals.seconds},
               {"resumed_at_cycle", results.resumed_at_cycle},
               {"baseline_points", tally.baseline()},
               {"covered_digest", tally.digest()},
               {"exclusions", exclusions(tally)},
               {"waivers", waivers(results)},
               {"coverage", {{"code", to_json(tally.code())}}},
               {"unchecked",
                {{"custom_results", results.unchecked.custom_results},
                 {"csr_reads", results.unchecked.csr_reads},
                 {"impossible_hits", results.unchecked.impossible_hits}}},
               {"untested_extensions", results.target.profile.isa.untested},
               {"idle_inputs", results.simulator.idle_inputs},
               {"findings", Json::array()}});
  for (const auto& [kind, ratio] : tally.by_kind()) json["coverage"][kind] = to_json(ratio);
  for (const Finding& finding : results.findings) {
    json["findings"].push_back({{"dir", finding.dir.string()},
                                {"kind", finding.failure.kind_name()},
                                {"title", finding.failure.title},
                                {"count", finding.count},
                                {"instructions", finding.instructions},
                                {"first_cycle", finding.first_cycle},
                                {"shrink_seconds", finding.shrink_seconds}});
  }
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

std::string curve(const Results& results) {
  std::vector<Totals> rows = results.curve;
  if (rows.empty() || rows.back().programs != results.totals.programs) rows.push_back(results.totals);
  std::string text = "programs,cycles,seconds,code,functional\n";
  for (const Totals& row : rows) {
    text += fmt::format("{},{},{:.3f},{},{}\n", row.programs, row.cycles, row.seconds, row.code, row.functional);
  }
  return text;
}

std::string holes(const Review& review) {
  std::string text;
  for (const HoleGroup& group : review.holes) {
    for (const u32 index : group.points) {
      const ShownPoint& point = review.inventory.points[index];
      if (!point.file.empty()) fmt::format_to(std::back_inserter(text), "{}:{}: ", point.file, point.line);
      (text += point.name) += '\n';
    }
  }
  return text;
}

// genhtml refuses a file with no lines, so then there is none.
void write_lcov(OutputFolder& folder, const Tally& tally, const fs::path& root) {
  std::vector<Point> points;
  std::vector<u64> counts;
  for (std::size_t i = 0; i < tally.points().size(); ++i) {
    const Point& point = tally.points()[i];
    if (!tally.counted(i) || point.kind == "toggle" || point.line == 0) continue;
    points.push_back(point);
    counts.push_back(tally.count(i));
  }
  const std::string text = to_lcov(points, counts, root);
  if (text.ends_with("end_of_record\n")) folder.write_result(folder.path() / "coverage.info", text);
}

}  // namespace

void write_run_files(const Results& results, const Search* search) {
  OutputFolder& folder = results.folder();
  const fs::path& out = folder.path();
  const Review review(results, search != nullptr);
  const std::string summary_text = summary(results, search);
  const std::string curve_text = curve(results);
  folder.write_result(out / "curve.csv", curve_text);
  folder.write_result(out / "holes.txt", holes(review));
  folder.write_result(out / "coverage.dat", to_verilator_file(results.tally));
  write_lcov(folder, results.tally, results.simulator.root);
  folder.write_result(out / "summary.json", summary_text);
  write_page(results, search != nullptr, review, summary_text, curve_text);
}

}  // namespace rvscout
