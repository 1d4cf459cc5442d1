// What a strategy has learned, as named lists of numbers that outlive its version.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace rvscout {

using SavedModel = std::map<std::string, std::vector<double>, std::less<>>;

// Empty if the model has no such part, or none of that size: it is then learned afresh.
inline std::span<const double> part_of(const SavedModel& model, std::string_view name,
                                       std::optional<std::size_t> size = std::nullopt) {
  const auto found = model.find(name);
  if (found == model.end() || found->second.size() != size.value_or(found->second.size())) return {};
  return found->second;
}

template <class Numbers>
void save_part(SavedModel& model, const std::string& name, const Numbers& numbers) {
  model[name].assign(numbers.data(), numbers.data() + numbers.size());
}

template <class Numbers>
bool load_part(const SavedModel& model, std::string_view name, Numbers& numbers) {
  const auto part = part_of(model, name, numbers.size());
  std::copy(part.begin(), part.end(), numbers.data());
  return !part.empty();
}

}  // namespace rvscout
