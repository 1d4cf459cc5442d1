#include "report/console/console.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "report/html/data.hpp"
#include "report/review.hpp"

namespace rvscout {
namespace {

// Rounded down, so that 100% means all.
std::string percent(const Ratio& ratio) { return fmt::format("{:.1f}%", std::floor(10 * ratio.percent()) / 10); }

std::string findings(const Results& results) {
  constexpr std::size_t kListed = 20;
  const std::vector<Finding>& all = results.findings;
  if (all.empty()) return results.is_complete ? "No findings.\n" : "Cut short, with no findings so far.\n";
  const fs::path& out = results.folder().path();
  std::string text = counted(all.size(), "finding") + ":\n";
  for (std::size_t i = 0; i < std::min(all.size(), kListed); ++i) {
    text +=
        fmt::format("  {}  {}: {} ({}{})\n", (out / all[i].dir).string(), all[i].failure.kind_name(),
                    all[i].failure.title, counted(all[i].count, "program"),
                    all[i].job == all[i].original ? "" : "; shrunk to " + counted(all[i].instructions, "instruction"));
  }
  if (all.size() > kListed) text += "  and more, in summary.json\n";
  return text + fmt::format("\nThe first, {}:\n{}\nTo run it again: rvscout replay {}\n", all[0].failure.title,
                            all[0].failure.detail, shell_word(out / all[0].dir));
}

std::string waivers(const Results& results) {
  std::string text;
  std::size_t index = 0;
  for (const Waiver& waiver : results.target.profile.waivers) {
    const u64 count = results.unchecked.waived[index++];
    text += fmt::format("  {} ({}): {}\n", waiver.name,
                        waiver.steers() ? "not generated"
                        : count == 0    ? "unused"
                                        : counted(count, "time"),
                        waiver.reason);
  }
  return text.empty() ? "" : "\nWaived:\n" + text;
}

std::string coverage(const Tally& tally) {
  const auto row = [](std::string_view name, const Ratio& ratio) {
    return ratio.total == 0 ? ""
                            : fmt::format("  {:<12} {:>6}  {} of {}\n", name, percent(ratio), counted(ratio.covered),
                                          counted(ratio.total));
  };
  std::string text = "Coverage:\n" + row("code", tally.code());
  for (const auto& [kind, ratio] : tally.by_kind()) {
    if (kind != kFunctional) text += row("  " + kind, ratio);
  }
  text += row(kFunctional, tally.functional());
  for (const Excluded& each : tally.excluded()) {
    const auto hit = std::ranges::count_if(each.points, [&](u32 point) { return tally.covered(point); });
    // A waiver from the report may list hundreds of patterns.
    constexpr std::size_t kLongest = 100;
    const std::string_view start = std::string_view(each.what).substr(0, each.what.find(", ", kLongest));
    text += fmt::format("  left out: {}{} ({}, {} hit). {}\n", start, start == each.what ? "" : " and more",
                        counted(each.points.size(), "point"), counted(hit), each.reason);
  }
  return text;
}

std::string progress(const Results& results, bool searched) {
  const Tally& tally = results.tally;
  std::string text;
  if (!results.options.baselines.empty()) {
    const u64 closed = tally.code().covered + tally.functional().covered - tally.baseline();
    text += fmt::format("That includes the baseline's {}. This run added {}.\n", counted(tally.baseline(), "point"),
                        counted(closed));
  }
  if (const u64 count = results.unsuited_programs) {
    text +=
        fmt::format("Left out of the earlier run: {} that the target no longer allows.\n", counted(count, "program"));
  }
  if (!searched) return text;
  const bool dry = results.has_run_dry();
  return text + fmt::format("{}The later half of the run added {}{}.\n",
                            dry && results.options.budget.is_open() ? "Stopped, as little is left to find. " : "",
                            counted(results.late_points(), "point"), dry ? "" : ", so running longer may add more");
}

std::string holes(const Review& review) {
  std::string text;
  const auto list = [&](std::string_view title, bool explained, std::size_t most) {
    std::size_t listed = 0;
    for (const HoleGroup& group : review.holes) {
      if (group.reason.empty() == explained || ++listed > most) continue;
      if (listed == 1) text += fmt::format("\n{}:\n", title);
      text += fmt::format("  {:>7}  {}{}\n", counted(group.points.size()), explained ? group.reason : group.title,
                          group.size == group.points.size() ? "" : " (" + counted(group.size, "signal") + ")");
    }
  };
  list("Largest holes (holes.txt has every point)", false, 5);
  list("Largest holes with a likely reason", true, 3);
  return text;
}

std::string limits(const Results& results, bool searched) {
  const std::vector<std::string> lines = limits_of(results, searched).lines();
  return lines.empty() ? "" : fmt::format("\nUntested or unchecked:\n  {}\n", fmt::join(lines, "\n  "));
}

}  // namespace

void ProgressLine::update() {
  const Totals& totals = results_.totals;
  if (totals.seconds - shown_at_ < (terminal_ ? 0.1 : 30)) return;
  shown_at_ = totals.seconds;
  erase();
  fmt::print(stderr, "{:.0f}s  {}  code {}  functional {}  {}{}", totals.seconds, counted(totals.programs, "program"),
             percent(results_.tally.code()), percent(results_.tally.functional()),
             counted(results_.findings.size(), "finding"), terminal_ ? "" : "\n");
  visible_ = terminal_;
}

void ProgressLine::erase() {
  if (std::exchange(visible_, false)) fmt::print(stderr, "\r\033[K");
}

std::string closing_summary(const Results& results, bool searched) {
  const Totals& totals = results.totals;
  const fs::path& out = results.folder().path();
  const std::string compared = results.simulator.fields.has(Field::pc_rdata)
                                   ? counted(totals.instructions, "instruction") + " checked"
                                   : "no trace, " + counted(totals.instructions, "store") + " checked on the bus";
  return fmt::format("{}: {}, {}, {} in {:.1f} s\n\n{}\n{}{}{}\nResults are in {}\nThe report is {}\n",
                     results.target.name, counted(totals.programs, "program"), compared,
                     counted(totals.cycles, "cycle"), totals.seconds, findings(results) + waivers(results),
                     coverage(results.tally) + progress(results, searched), holes(Review(results, searched)),
                     limits(results, searched), out.string(), (out / kReportPage).string());
}

}  // namespace rvscout
