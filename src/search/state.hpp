// A strategy's whole state as bytes, which only the same build reads back.
#pragma once

#include <cereal/types/deque.hpp>
#include <cereal/types/map.hpp>
#include <cereal/types/vector.hpp>
#include <variant>

#include "base/plain.hpp"
#include "base/rng.hpp"
#include "search/nn/matrix.hpp"

namespace cereal {

template <class Archive>
void serialize(Archive& archive, rvscout::Rng& rng) {
  static_assert(std::is_trivially_copyable_v<rvscout::Rng>);
  archive(binary_data(&rng, sizeof rng));
}

template <class Archive, int Rows, int Columns, int Options, int MostRows, int MostColumns>
void serialize(Archive& archive, Eigen::Matrix<float, Rows, Columns, Options, MostRows, MostColumns>& matrix) {
  std::array shape{matrix.rows(), matrix.cols()};
  archive(shape);
  matrix.resize(shape[0], shape[1]);
  archive(binary_data(matrix.data(), matrix.size() * sizeof(float)));
}

}  // namespace cereal

namespace rvscout {

// Writes or reads values, so that one list of them serves both ways.
class StateArchive {
 public:
  explicit StateArchive(auto& archive) : archive_(&archive) {}
  void operator()(auto&... values) {
    std::visit([&](auto* archive) { (*archive)(values...); }, archive_);
  }

 private:
  std::variant<cereal::BinaryOutputArchive*, cereal::BinaryInputArchive*> archive_;
};

}  // namespace rvscout
