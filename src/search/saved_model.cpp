#include "search/saved_model.hpp"

#include <algorithm>

namespace rvscout {

std::span<const double> SavedModel::part(std::string_view name, std::optional<std::size_t> size) const {
  const auto found = parts.find(name);
  if (found == parts.end() || found->second.size() != size.value_or(found->second.size())) return {};
  return found->second;
}

const Names& SavedModel::list(std::string_view name) const {
  static const Names none;
  const auto found = lists.find(name);
  return found == lists.end() ? none : found->second;
}

Renumbering::Renumbering(const Names& saved, const Names& own) : places_(saved.size()) {
  for (std::size_t i = 0; i < saved.size(); ++i) {
    const auto found = std::ranges::find(own, saved[i]);
    if (found != own.end()) places_[i] = found - own.begin();
  }
}

std::optional<std::size_t> Renumbering::operator()(double saved) const {
  const bool is_place = saved >= 0 && saved < static_cast<double>(places_.size());
  return is_place ? places_[static_cast<std::size_t>(saved)] : std::nullopt;
}

}  // namespace rvscout
