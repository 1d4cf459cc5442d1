#include "search/insights.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace rvscout {

std::optional<double> Accuracy::correlation() const {
  constexpr double kRounding = 1e-9;
  const double predicted_spread = count * predicted_squares - predicted * predicted;
  const double actual_spread = count * actual_squares - actual * actual;
  if (predicted_spread <= kRounding * predicted * predicted || actual_spread <= kRounding * actual * actual)
    return std::nullopt;
  return std::clamp((count * products - predicted * actual) / std::sqrt(predicted_spread * actual_spread), -1., 1.);
}

Accuracy& Accuracy::operator+=(const Accuracy& other) {
  count += other.count;
  predicted += other.predicted;
  actual += other.actual;
  predicted_squares += other.predicted_squares;
  actual_squares += other.actual_squares;
  products += other.products;
  return *this;
}

double Insight::share(std::size_t kind) const {
  return static_cast<double>(items.at(kind)) / std::max(1., std::accumulate(items.begin(), items.end(), 0.));
}

void Insights::add(const Draft& draft, std::span<const Prediction> predictions, u64 programs, u64 cycles) {
  if (added_ == kMostSpans * width_) halve();
  if (added_++ % width_ == 0) spans_.emplace_back();
  Insight& span = spans_.back();
  span.programs = programs;
  span.cycles = cycles;
  for (const Packet& packet : draft.packets) {
    for (const Item& item : packet.items) ++span.items[index_of(item.kind)];
  }
  for (const Prediction& each : predictions) {
    const double predicted = each.predicted;
    const double actual = each.actual;
    span.accuracy[std::string(each.of)] +=
        {1, predicted, actual, predicted * predicted, actual * actual, predicted * actual};
  }
}

void Insights::halve() {
  for (std::size_t i = 0; i < kMostSpans / 2; ++i) {
    Insight joined = std::move(spans_[2 * i + 1]);
    const Insight& before = spans_[2 * i];
    std::ranges::transform(joined.items, before.items, joined.items.begin(), std::plus{});
    for (const auto& [name, accuracy] : before.accuracy) joined.accuracy[name] += accuracy;
    spans_[i] = std::move(joined);
  }
  spans_.resize(kMostSpans / 2);
  width_ *= 2;
}

}  // namespace rvscout
