// How points relate to lines of source.
#pragma once

#include <vector>

#include "coverage/model/point.hpp"

namespace rvscout {

// The lines that ran if the point was hit, in order. None for a toggle, a bin and their like.
std::vector<u32> lines_of(const Point& point);

// A point's name without its kind and group. Empty if the name has another form.
std::string_view label_of(const Point& point);

}  // namespace rvscout
