// A cross of functional coverage: one bin for each combination of its axes that the core can show.
#pragma once

#include <array>
#include <functional>
#include <string>
#include <vector>

#include "coverage/model/hit_set.hpp"
#include "coverage/model/point.hpp"

namespace rvscout {

// What a cross's rule says of one combination.
struct BinRule {
  std::string name;          // empty if no program could hit it on this core
  bool is_generated = true;  // otherwise, only a directed program can hit it
};

template <std::size_t Axes>
class Cross {
 public:
  using Place = std::array<std::size_t, Axes>;
  using Rule = std::function<BinRule(const Place&)>;

  // Appends the bins to `points`.
  Cross(std::string_view title, const Place& sizes, std::vector<Point>& points, const Rule& rule) : sizes_(sizes) {
    std::size_t cells = 1;
    for (const std::size_t size : sizes) cells *= size;
    for (std::size_t cell = 0; cell < cells; ++cell) {
      Place place{};
      for (std::size_t axis = Axes, rest = cell; axis-- > 0; rest /= sizes[axis]) place[axis] = rest % sizes[axis];
      const BinRule bin = rule(place);
      bins_.push_back(bin.name.empty() ? kNone : points.size());
      if (bin.name.empty()) continue;
      points.push_back({.kind = std::string(kFunctional),
                        .name = std::string(title) + " " + bin.name,
                        .group = std::string(title),
                        .needs_directed_program = !bin.is_generated});
    }
  }

  // Returns false if the rule held that combination to be impossible.
  template <class... Indices>
  [[nodiscard]] bool hit(HitSet& hits, Indices... indices) const {
    static_assert(sizeof...(indices) == Axes);
    const Place place{static_cast<std::size_t>(indices)...};
    std::size_t cell = 0;
#pragma GCC unroll 8
    for (std::size_t axis = 0; axis < Axes; ++axis) {
      if (place[axis] >= sizes_[axis]) return false;
      cell = cell * sizes_[axis] + place[axis];
    }
    if (bins_[cell] == kNone) return false;
    hits.add(bins_[cell]);
    return true;
  }

 private:
  static constexpr u32 kNone = ~0U;
  Place sizes_;
  std::vector<u32> bins_;
};

}  // namespace rvscout
