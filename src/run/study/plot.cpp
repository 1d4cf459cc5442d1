#include "run/study/plot.hpp"

#include <fmt/core.h>

#include <cmath>
#include <pugixml.hpp>
#include <sstream>

#include "base/text.hpp"

namespace rvscout {
namespace {

constexpr double kWidth = 380;  // of a panel
constexpr double kHeight = 280;
constexpr double kLeft = 64;
constexpr double kTop = 36;
constexpr std::array kColours{"#0072b2", "#7f7f7f", "#e69f00", "#009e73", "#cc79a7",
                              "#56b4e9", "#d55e00", "#6a3d9a", "#000000"};

using Attributes = std::initializer_list<std::pair<const char*, std::string>>;

std::string px(double value) { return fmt::format("{:.1f}", value); }

pugi::xml_node add(pugi::xml_node parent, const char* name, Attributes attributes) {
  pugi::xml_node node = parent.append_child(name);
  for (const auto& [key, value] : attributes) node.append_attribute(key) = value.c_str();
  return node;
}

void label(pugi::xml_node parent, double x, double y, const char* anchor, const std::string& text) {
  add(parent, "text", {{"x", px(x)}, {"y", px(y)}, {"text-anchor", anchor}}).text() = text.c_str();
}

void line(pugi::xml_node parent, const std::string& points, const char* colour, double width) {
  add(parent, "polyline", {{"points", points}, {"fill", "none"}, {"stroke", colour}, {"stroke-width", px(width)}});
}

// Both axes are logarithmic. The vertical one is of the count plus one, so that it has room for zero.
void add_panel(pugi::xml_node panel, const TargetResults& results, std::size_t index) {
  constexpr int kSteps = 100;
  constexpr double kRange = 200;
  const Metric& metric = kMetrics.at(index);
  const auto reachable = static_cast<double>(results.reachable(index));
  const auto last = static_cast<double>(results.series[0].runs[0].curve.back().cycles);
  const auto x = [&](double cycles) { return kWidth * (1 + std::log(cycles / last) / std::log(kRange)); };
  const auto y = [&](double left) { return kHeight * (1 - std::log1p(left) / std::log(2 + reachable)); };
  const auto point = [](double across, double down) { return fmt::format("{},{} ", px(across), px(down)); };
  label(panel, 0, -14, "start", fmt::format("{}: reachable {} points left", results.target, metric.name));
  label(panel, kWidth / 2, kHeight + 36, "middle", "cycles");
  for (u64 tick = 0; static_cast<double>(tick) <= std::max(last, reachable); tick = std::max<u64>(1, 10 * tick)) {
    const auto value = static_cast<double>(tick);
    if (value <= reachable) {
      line(panel, point(0, y(value)) + point(kWidth, y(value)), "#ddd", 1);
      label(panel, -6, y(value) + 4, "end", counted(tick));
    }
    if (value < last / kRange || value > last) continue;
    line(panel, point(x(value), 0) + point(x(value), kHeight), "#ddd", 1);
    label(panel, x(value), kHeight + 18, "middle", counted(tick));
  }
  for (std::size_t i = results.series.size(); i-- > 0;) {
    std::string median;
    std::string band;
    for (int step = 0; step <= kSteps; ++step) {
      const double cycles = last * std::pow(kRange, static_cast<double>(step) / kSteps - 1);
      const Estimate covered = results.series[i].over_runs(
          [&](const StudyRun& run) { return run.covered_by(metric, kMeasures[0], cycles); });
      median += point(x(cycles), y(reachable - covered.median));
      band.insert(0, point(x(cycles), y(reachable - covered.low))) += point(x(cycles), y(reachable - covered.high));
    }
    const char* colour = kColours.at(i % kColours.size());
    add(panel, "polygon", {{"points", band}, {"fill", colour}, {"opacity", "0.12"}});
    line(panel, median, colour, i == 0 ? 2.8 : 1.4);
  }
}

}  // namespace

std::string plot(const TargetResults& results) {
  constexpr double kLegend = 190;
  const double panels = kMetrics.size() * (kLeft + kWidth);
  pugi::xml_document document;
  const pugi::xml_node svg = add(document, "svg",
                                 {{"xmlns", "http://www.w3.org/2000/svg"},
                                  {"viewBox", fmt::format("0 0 {} {}", panels + kLegend, kTop + kHeight + 48)},
                                  {"font-family", "sans-serif"},
                                  {"font-size", "13"}});
  add(svg, "rect", {{"width", "100%"}, {"height", "100%"}, {"fill", "white"}});
  for (std::size_t i = 0; i < kMetrics.size(); ++i) {
    const double left = kLeft + static_cast<double>(i) * (kLeft + kWidth);
    add_panel(add(svg, "g", {{"transform", fmt::format("translate({} {})", left, kTop)}}), results, i);
  }
  for (std::size_t i = 0; i < results.series.size(); ++i) {
    const double down = kTop + 8 + 20 * static_cast<double>(i);
    line(svg, fmt::format("{0},{2} {1},{2}", panels + 16, panels + 36, down), kColours.at(i % kColours.size()), 3);
    label(svg, panels + 42, down + 4, "start", results.series[i].strategy);
  }
  std::ostringstream text;
  document.save(text, "");
  return std::move(text).str();
}

}  // namespace rvscout
