#include "run/study/series.hpp"

#include <algorithm>
#include <cmath>

namespace rvscout {

double StudyRun::cost_of(const Metric& metric, u64 goal, const Measure& measure) const {
  const auto row = std::ranges::lower_bound(curve, goal, {}, metric.covered);
  return row == curve.end() ? kNever : measure.of(*row);
}

u64 StudyRun::covered_by(const Metric& metric, const Measure& measure, double limit) const {
  const auto after = std::ranges::upper_bound(curve, limit, {}, measure.of);
  return after == curve.begin() ? 0 : after[-1].*metric.covered;
}

Estimate estimate(std::vector<double> samples) {
  std::ranges::sort(samples);
  const std::size_t n = samples.size();
  // The true median lies below sample k if at most k of n fair coins fall that way.
  std::size_t k = 0;
  double exactly = std::pow(0.5, n);
  for (double tail = exactly; (tail += exactly *= static_cast<double>(n - k) / static_cast<double>(k + 1)) <= 0.05;)
    ++k;
  return {(samples[(n - 1) / 2] + samples[n / 2]) / 2, samples[k], samples[n - 1 - k]};
}

Estimate Series::over_runs(const std::function<double(const StudyRun&)>& value) const {
  std::vector<double> samples(runs.size());
  std::ranges::transform(runs, samples.begin(), value);
  return estimate(std::move(samples));
}

u64 Series::goal(const Metric& metric) const {
  std::vector<u64> finals(runs.size());
  std::ranges::transform(runs, finals.begin(), [&](const StudyRun& run) { return run.curve.back().*metric.covered; });
  std::ranges::sort(finals);
  return finals[(finals.size() - 1) / 2];
}

Estimate Series::cost_of(const Metric& metric, u64 goal, const Measure& measure) const {
  return over_runs([&](const StudyRun& run) { return run.cost_of(metric, goal, measure); });
}

u64 TargetResults::points(std::size_t metric) const {
  const StudyRun& any = series[0].runs[0];
  return any.curve.back().*kMetrics.at(metric).covered + any.holes.at(metric).size();
}

u64 TargetResults::reachable(std::size_t metric) const {
  std::vector<u32> never = series[0].runs[0].holes.at(metric);
  for (const Series& each : series) {
    for (const StudyRun& run : each.runs) {
      std::erase_if(never, [&](u32 point) { return !std::ranges::binary_search(run.holes.at(metric), point); });
    }
  }
  return points(metric) - never.size();
}

}  // namespace rvscout
