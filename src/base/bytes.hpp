// Values as bytes, which only the same build reads back.
#pragma once

#include <cereal/types/map.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/vector.hpp>
#include <sstream>

#include "base/plain.hpp"

namespace rvscout {

template <class... Values>
std::string to_bytes(const Values&... values) {
  std::ostringstream stream;
  cereal::BinaryOutputArchive{stream}(values...);
  return std::move(stream).str();
}

template <class... Values>
void from_bytes(std::string bytes, Values&... values) {
  std::istringstream stream(std::move(bytes));
  cereal::BinaryInputArchive{stream}(values...);
}

}  // namespace rvscout
