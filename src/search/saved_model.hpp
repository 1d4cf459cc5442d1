// What a strategy has learned, in a form that other versions and other targets can read.
//
// A model has named parts, each of which is a list of numbers. Where a number or its place stands for
// an op, a kind of item or a knob, the model also holds the list of their names as it was when the
// model was saved. A reader matches those names with its own. It drops what it does not know, and
// learns afresh whatever the model lacks.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace rvscout {

using Names = std::vector<std::string>;

struct SavedModel {
  std::map<std::string, std::vector<double>, std::less<>> parts;
  std::map<std::string, Names, std::less<>> lists;

  [[nodiscard]] bool empty() const { return parts.empty(); }
  // The result is empty if the model has no such part, or if a size is given and the part has another.
  [[nodiscard]] std::span<const double> part(std::string_view name,
                                             std::optional<std::size_t> size = std::nullopt) const;
  // The result is empty if the model has no such list.
  [[nodiscard]] const Names& list(std::string_view name) const;

  bool operator==(const SavedModel&) const = default;
  void serialize(auto& archive) { archive(parts, lists); }
};

// Turns places in a saved list of names into places in the reader's own list.
class Renumbering {
 public:
  Renumbering(const Names& saved, const Names& own);

  // Gives nothing if the reader lacks the name, or if `saved` is not a place in the saved list.
  [[nodiscard]] std::optional<std::size_t> operator()(double saved) const;
  // The length of the saved list.
  [[nodiscard]] std::size_t size() const { return places_.size(); }

 private:
  std::vector<std::optional<std::size_t>> places_;
};

}  // namespace rvscout
