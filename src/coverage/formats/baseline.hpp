// What the user's own regression has covered.
#pragma once

#include "base/files.hpp"
#include "coverage/model/hit_set.hpp"
#include "coverage/model/point.hpp"

namespace rvscout {

// The points that a coverage file of any format shows to be hit. The file may come from any testbench
// around the same sources. Throws InputError if it is damaged, or names none of the points.
HitSet read_baseline(const fs::path& path, const std::vector<Point>& points);

}  // namespace rvscout
