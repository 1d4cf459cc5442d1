#include "floors.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "base/error.hpp"
#include "base/text.hpp"

namespace rvscout {
namespace {

constexpr std::string_view kCode = "code";

std::map<std::string, Ratio> kinds_of(const Tally& tally) {
  std::map<std::string, Ratio> kinds = tally.by_kind();
  kinds.emplace(kCode, tally.code());
  std::erase_if(kinds, [](const auto& kind) { return kind.second.total == 0; });
  return kinds;
}

}  // namespace

std::vector<Floor> parse_floors(const std::vector<std::string>& texts) {
  std::vector<Floor> floors;
  for (const std::string& text : texts) {
    const std::size_t equals = text.find('=');
    const bool has_kind = equals != std::string::npos;
    Floor floor{has_kind ? lower_case(text.substr(0, equals)) : std::string(kCode)};
    std::string_view number = std::string_view(text).substr(has_kind ? equals + 1 : 0);
    if (number.ends_with('%')) number.remove_suffix(1);
    const auto [end, error] = std::from_chars(number.begin(), number.end(), floor.percent);
    if (error != std::errc() || end != number.end() || !(floor.percent >= 0 && floor.percent <= 100)) {
      throw InputError("--fail-under: found `{}`, but expected a percentage from 0 to 100, as in 90 or line=99.5",
                       text);
    }
    floors.push_back(std::move(floor));
  }
  return floors;
}

void check_floors(const std::vector<Floor>& floors, const Tally& tally) {
  std::vector<std::string> known;
  for (const auto& [kind, ratio] : kinds_of(tally)) known.push_back(kind);
  for (const Floor& floor : floors) {
    if (std::ranges::count(known, floor.kind) != 0) continue;
    throw InputError("--fail-under: this run measures no `{}` coverage. Its kinds are: {}", floor.kind,
                     fmt::join(known, ", "));
  }
}

std::string describe_shortfalls(const std::vector<Floor>& floors, const Tally& tally) {
  const std::map<std::string, Ratio> kinds = kinds_of(tally);
  std::string text;
  for (const Floor& floor : floors) {
    const Ratio& ratio = kinds.at(floor.kind);
    if (ratio.percent() >= floor.percent) continue;
    // Rounded down, so that it never reads as enough.
    text += fmt::format("FAILED: {} coverage is {:.2f}% ({} of {}), below the {}% of --fail-under\n", floor.kind,
                        std::floor(100 * ratio.percent()) / 100, counted(ratio.covered), counted(ratio.total),
                        floor.percent);
  }
  return text;
}

}  // namespace rvscout
