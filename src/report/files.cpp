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

Json waivers(const Campaign& campaign) {
  Json all = Json::array();
  for (const Waiver& waiver : campaign.target().profile.waivers) {
    all.push_back({{"name", waiver.name},
                   {"reason", waiver.reason},
                   {"generated", !waiver.steers()},
                   {"count", campaign.unchecked().waived[all.size()]}});
  }
  return all;
}

std::string summary(const Campaign& campaign, const Search* search) {
  const Totals& totals = campaign.totals();
  const Tally& tally = campaign.tally();
  Json json{{"format", 1}, {"target", campaign.target().name}, {"simulator", campaign.simulator().name}};
  if (search != nullptr)
    json.update({{"strategy", search->strategy},
                 {"seed", search->seed},
                 {"window", search->window},
                 {"late_points", campaign.late_points()},
                 {"ran_dry", campaign.has_run_dry()}});
  json.update(
      {{"complete", campaign.is_complete()},
       {"traced", campaign.is_traced()},
       {"programs", totals.programs},
       {"cycles", totals.cycles},
       {"instructions", totals.instructions},
       {"seconds", totals.seconds},
       {"resumed_at_cycle", campaign.resumed_at_cycle()},
       {"baseline_points", tally.baseline()},
       {"covered_digest", tally.digest()},
       {"exclusions", exclusions(tally)},
       {"waivers", waivers(campaign)},
       {"coverage", {{"code", to_json(tally.code())}}},
       {"unchecked",
        {{"custom_results", campaign.unchecked().custom_results}, {"csr_reads", campaign.unchecked().csr_reads}}},
       {"untested_extensions", campaign.target().profile.isa.untested},
       {"idle_inputs", campaign.simulator().idle_inputs},
       {"findings", Json::array()}});
  for (const auto& [kind, ratio] : tally.by_kind()) json["coverage"][kind] = to_json(ratio);
  for (const Finding& finding : campaign.findings()) {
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

std::string curve(const Campaign& campaign) {
  std::vector<Totals> rows = campaign.curve();
  if (rows.empty() || rows.back().programs != campaign.totals().programs) rows.push_back(campaign.totals());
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

void write_run_files(const Campaign& campaign, const Search* search) {
  OutputFolder& folder = campaign.folder();
  const fs::path& out = folder.path();
  const Review review(campaign, search != nullptr);
  const std::string summary_text = summary(campaign, search);
  const std::string curve_text = curve(campaign);
  folder.write_result(out / "curve.csv", curve_text);
  folder.write_result(out / "holes.txt", holes(review));
  folder.write_result(out / "coverage.dat", to_verilator_file(campaign.tally()));
  write_lcov(folder, campaign.tally(), campaign.simulator().root);
  folder.write_result(out / "summary.json", summary_text);
  write_page(campaign, search != nullptr, review, summary_text, curve_text);
}

}  // namespace rvscout
