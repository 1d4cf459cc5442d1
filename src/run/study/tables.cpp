#include "run/study/tables.hpp"

#include <fmt/core.h>

#include <cmath>
#include <regex>

#include "base/text.hpp"

namespace rvscout {
namespace {

constexpr std::array<u64, 3> kCheckpoints{100, 200, 300};
constexpr const Measure& kPrograms = kMeasures[2];

// A target is named after the user's file, which a spreadsheet must not take for a formula.
std::string csv_text(const std::string& text) {
  const bool formula = text.find_first_of("=+-@\t\r") == 0;
  return fmt::format("\"{}{}\"", formula ? "'" : "", std::regex_replace(text, std::regex("\""), "\"\""));
}

std::string markdown_text(const std::string& text) {
  return std::regex_replace(text, std::regex(R"([\\`*_\[\]<>|#&])"), R"(\$&)");
}

std::string csv_numbers(const Estimate& value) {
  return fmt::format("{:.9g},{:.9g},{:.9g}", value.median, value.low, value.high);
}

std::string number(double value) {
  if (std::isinf(value)) return "never";
  return value < 100 && value != std::floor(value) ? fmt::format("{:.2f}", value) : counted(std::llround(value));
}

std::string cell(const Estimate& value) {
  return fmt::format("{} ({} to {})", number(value.median), number(value.low), number(value.high));
}

bool ran(const Series& series, u64 programs) {
  return std::ranges::all_of(series.runs, [&](const StudyRun& run) { return run.curve.back().programs >= programs; });
}

struct Tables {
  std::string markdown = "# Study\n\nEach figure is a median over seeds, with its 90% interval.\n";
  std::string coverage = "target,metric,strategy,programs,covered,low,high,reachable,total\n";
  std::string goals = "target,metric,goal_of,goal,strategy,measure,median,low,high\n";
  std::string curves = "target,strategy,seed,programs,cycles,seconds,code,functional\n";

  void add_coverage(const TargetResults& results, std::size_t index) {
    const Metric& metric = kMetrics.at(index);
    const u64 reachable = results.reachable(index);
    const auto percent = [&](double covered) { return 100 * covered / static_cast<double>(results.points(index)); };
    markdown += fmt::format(
        "\n### {} coverage\n\nOf {}, some run hit {}. The gain is over `{}` at 300 programs, in percentage points.\n\n"
        "| Strategy | Seeds | Cycles a program | 100 programs | 200 | 300 | Gain | Reachable points left at 300 | At "
        "the end |\n"
        "|---|---|---|---|---|---|---|---|---|\n",
        index == 0 ? "Code" : "Functional", counted(results.points(index), "point"), counted(reachable),
        results.series[1].strategy);
    const auto at = [&](const Series& series, double programs) {
      return series.over_runs([&](const StudyRun& run) { return run.covered_by(metric, kPrograms, programs); });
    };
    const auto note = [&](const Series& series, const std::string& programs, const Estimate& covered) {
      coverage += fmt::format("{},{},{},{},{},{},{}\n", csv_text(results.target), metric.name, series.strategy,
                              programs, csv_numbers(covered), reachable, results.points(index));
    };
    for (const Series& series : results.series) {
      const Estimate length = series.over_runs(&StudyRun::cycles_a_program);
      markdown +=
          fmt::format("| `{}` | {} | {} |", series.strategy, series.runs.size(), number(std::floor(length.median)));
      for (const u64 programs : kCheckpoints) {
        const Estimate covered = at(series, static_cast<double>(programs));
        if (ran(series, programs)) note(series, std::to_string(programs), covered);
        markdown += ran(series, programs) ? fmt::format(" {:.2f}% |", percent(covered.median)) : " |";
      }
      const Estimate last = at(series, kCheckpoints.back());
      const auto all = static_cast<double>(reachable);
      const bool has_last = ran(series, kCheckpoints.back());
      const double gain = percent(last.median - at(results.series[1], kCheckpoints.back()).median);
      markdown += has_last && ran(results.series[1], kCheckpoints.back()) ? fmt::format(" {:+.2f} |", gain) : " |";
      markdown += has_last ? fmt::format(" {} |", cell({all - last.median, all - last.high, all - last.low})) : " |";
      note(series, "all", at(series, kNever));
      markdown += fmt::format(" {} |\n", cell(at(series, kNever)));
    }
  }

  void add_goals(const TargetResults& results, const Metric& metric) {
    const Series& first = results.series[0];
    markdown += fmt::format(
        "\nEach baseline's goal is its own median final coverage. Times sooner is what it took over what `{0}` "
        "took.\n\n"
        "| Baseline | Goal | Its cycles | `{0}`'s cycles | Times sooner in cycles | In seconds | In programs "
        "|\n|---|---|---|---|---|---|---|\n",
        first.strategy);
    for (const Series& baseline : results.series) {
      const u64 goal = baseline.goal(metric);
      for (const Series& series : results.series) {
        for (const Measure& measure : kMeasures) {
          goals += fmt::format("{},{},{},{},{},{},{}\n", csv_text(results.target), metric.name, baseline.strategy, goal,
                               series.strategy, measure.name, csv_numbers(series.cost_of(metric, goal, measure)));
        }
      }
      if (&baseline == &first) continue;
      markdown += fmt::format("| `{}` | {} | {} | {} |", baseline.strategy, counted(goal),
                              cell(baseline.cost_of(metric, goal, kMeasures[0])),
                              cell(first.cost_of(metric, goal, kMeasures[0])));
      for (const Measure& measure : kMeasures) {
        const double ours = first.cost_of(metric, goal, measure).median;
        markdown += std::isinf(ours) ? " never |"
                                     : fmt::format(" {:.1f} |", baseline.cost_of(metric, goal, measure).median / ours);
      }
      markdown += "\n";
    }
  }

  void add(const TargetResults& results) {
    markdown += fmt::format("\n## {}\n", markdown_text(results.target));
    for (std::size_t metric = 0; metric < kMetrics.size(); ++metric) {
      add_coverage(results, metric);
      add_goals(results, kMetrics.at(metric));
    }
    const std::string target = csv_text(results.target);
    for (const Series& series : results.series) {
      for (const StudyRun& run : series.runs) {
        for (const Totals& row : run.curve) {
          curves += fmt::format("{},{},{},{},{},{:.3f},{},{}\n", target, series.strategy, run.seed, row.programs,
                                row.cycles, row.seconds, row.code, row.functional);
        }
      }
    }
  }
};

}  // namespace

std::string write_tables(const std::vector<TargetResults>& all, OutputFolder& folder) {
  Tables tables;
  for (const TargetResults& results : all) tables.add(results);
  folder.write(folder.path() / "coverage.csv", tables.coverage);
  folder.write(folder.path() / "goals.csv", tables.goals);
  folder.write(folder.path() / "curves.csv", tables.curves);
  folder.write(folder.path() / "study.md", tables.markdown);
  return tables.markdown;
}

}  // namespace rvscout
