// Lets cereal take a plain struct as its bytes, which only the same build reads back.
#pragma once

#include <cereal/archives/binary.hpp>

namespace cereal {

template <class Value>
concept Plain = std::is_aggregate_v<Value> && std::is_trivially_copyable_v<Value>;

template <class Archive, Plain Value>
void serialize(Archive& archive, Value& value) {
  archive(binary_data(&value, sizeof value));
}

}  // namespace cereal
