// A cross of functional coverage: one bin for each reachable combination of its axes.
#pragma once

#include <array>
#include <functional>
#include <string>
#include <vector>

#include "coverage/model/hit_set.hpp"
#include "coverage/model/point.hpp"

namespace rvscout {

template <std::size_t Axes>
class Cross {
 public:
  using Place = std::array<std::size_t, Axes>;
  // The bin's name, or nothing if the target cannot reach it.
  using Rule = std::function<std::string(const Place&)>;

  // Appends the bins to `points`.
  Cross(std::string_view title, const Place& sizes, std::vector<Point>& points, const Rule& rule) : sizes_(sizes) {
    std::size_t cells = 1;
    for (const std::size_t size : sizes) cells *= size;
    for (std::size_t cell = 0; cell < cells; ++cell) {
      Place place{};
      for (std::size_t axis = Axes, rest = cell; axis-- > 0; rest /= sizes[axis]) place[axis] = rest % sizes[axis];
      const std::string name = rule(place);
      bins_.push_back(name.empty() ? kNone : points.size());
      if (name.empty()) continue;
      points.push_back({std::string(kFunctional), std::string(title) + " " + name, std::string(title)});
    }
  }

  template <class... Indices>
  void hit(HitSet& hits, Indices... indices) const {
    static_assert(sizeof...(indices) == Axes);
    std::size_t cell = 0;
    std::size_t axis = 0;
    ((cell = cell * sizes_[axis++] + static_cast<std::size_t>(indices)), ...);
    if (bins_[cell] != kNone) hits.add(bins_[cell]);
  }

 private:
  static constexpr u32 kNone = ~0U;
  Place sizes_;
  std::vector<u32> bins_;
};

}  // namespace rvscout
