// The runs of a study, and the statistics that are taken of them.
#pragma once

#include <functional>
#include <limits>

#include "run/loop/results.hpp"

namespace rvscout {

struct Metric {
  std::string_view name;
  u64 Totals::*covered;
};
constexpr std::array<Metric, 2> kMetrics{{{"code", &Totals::code}, {"functional", &Totals::functional}}};

struct Measure {
  std::string_view name;
  double (*of)(const Totals&);
};
constexpr std::array<Measure, 3> kMeasures{
    {{"cycles", [](const Totals& at) { return static_cast<double>(at.cycles); }},
     {"seconds", [](const Totals& at) { return at.seconds; }},
     {"programs", [](const Totals& at) { return static_cast<double>(at.programs); }}}};

constexpr double kNever = std::numeric_limits<double>::infinity();

struct StudyRun {
  u64 seed = 0;
  std::vector<Totals> curve;  // which ends with the run's totals
  std::array<std::vector<u32>, kMetrics.size()> holes;
  u64 findings = 0;

  [[nodiscard]] double cycles_a_program() const {
    return static_cast<double>(curve.back().cycles) / static_cast<double>(curve.back().programs);
  }
  // What it took to cover this many points, or kNever.
  [[nodiscard]] double cost_of(const Metric& metric, u64 goal, const Measure& measure) const;
  [[nodiscard]] u64 covered_by(const Metric& metric, const Measure& measure, double limit) const;
};

// A median, and the narrowest range of the samples that holds the true one with at least 90%
// confidence. With fewer than five samples, it is their whole range.
struct Estimate {
  double median = 0;
  double low = 0;
  double high = 0;
};
Estimate estimate(std::vector<double> samples);

struct Series {
  std::string strategy;
  std::vector<StudyRun> runs;

  [[nodiscard]] Estimate over_runs(const std::function<double(const StudyRun&)>& value) const;
  // The lower median of the final coverage, so that more than half of the runs reach it.
  [[nodiscard]] u64 goal(const Metric& metric) const;
  [[nodiscard]] Estimate cost_of(const Metric& metric, u64 goal, const Measure& measure) const;
};

struct TargetResults {
  std::string target;
  std::vector<Series> series;

  [[nodiscard]] u64 points(std::size_t metric) const;
  // Those that any run hit.
  [[nodiscard]] u64 reachable(std::size_t metric) const;
};

}  // namespace rvscout
