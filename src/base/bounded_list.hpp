// A short list that lives in its owner, for values that are made and copied for every instruction.
#pragma once

#include <algorithm>
#include <array>

#include "base/bits.hpp"

namespace rvscout {

// Clearing and copying cost only as much as the list holds.
template <class T, std::size_t Capacity>
class BoundedList {
 public:
  BoundedList() = default;
  BoundedList(const BoundedList& other) { *this = other; }
  BoundedList& operator=(const BoundedList& other) {
    size_ = other.size_;
    items_[0] = other.items_[0];
    for (std::size_t i = 1; i < size_; ++i) items_[i] = other.items_[i];
    return *this;
  }
  ~BoundedList() = default;

  void clear() {
    size_ = 0;
    items_[0] = {};
  }
  // Throws std::out_of_range if the list is full.
  T& add(const T& item) { return items_.at(size_++) = item; }

  [[nodiscard]] bool empty() const { return size_ == 0; }
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] const T* begin() const { return items_.data(); }
  [[nodiscard]] const T* end() const { return items_.data() + size_; }
  [[nodiscard]] const T& operator[](std::size_t index) const { return items_[index]; }
  // In an empty list, these two give a value-initialised item.
  [[nodiscard]] const T& front() const { return items_[0]; }
  [[nodiscard]] const T& back() const { return items_[std::max<std::size_t>(size_, 1) - 1]; }

 private:
  std::size_t size_ = 0;
  std::array<T, Capacity> items_{};
};

}  // namespace rvscout
