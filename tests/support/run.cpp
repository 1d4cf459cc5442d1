#include "support/run.hpp"

namespace rvscout {

// docs/report.md describes the columns.
Words covered_points(const Scratch& scratch, const std::string& out) {
  const auto points = nlohmann::json::parse(scratch.read(out + "/report.json"))["points"];
  const auto text = [&](const nlohmann::json& place) { return points["texts"][place.get<int>()].get<std::string>(); };
  Words names;
  std::size_t point = 0;
  for (const auto& site : points["sites"]) {
    for (const std::size_t end = point + site.back().get<std::size_t>(); point < end; ++point) {
      if (points["state"][point] == -1) names.push_back(text(site[5]) + text(site[6]) + text(points["tail"][point]));
    }
  }
  return names;
}

}  // namespace rvscout
