// The language of language.hpp, as plain C++.
#pragma once

#include <array>
#include <vector>

#include "base/bits.hpp"

namespace rvscout {
inline namespace native {

using Word = u64;
using Bit = bool;

// The first value of a Word that the hand-written parts of the portable testbench know by this name.
constexpr Word named(const char* /*name*/) { return 0; }

struct Otherwise {
  bool runs;
  template <class Action>
  [[gnu::always_inline]] void otherwise(Action&& action) const {
    if (runs) action();
  }
};

// As in when(a == b, [&] { ... }).otherwise([&] { ... }).
template <class Action>
[[gnu::always_inline]] inline Otherwise when(bool condition, Action&& action) {
  if (condition) action();
  return {!condition};
}

template <class Condition, class Action>
[[gnu::always_inline]] inline void repeat_while(Condition&& condition, Action&& action) {
  while (condition()) action();
}

constexpr Word pick(bool condition, Word if_true, Word if_false) { return condition ? if_true : if_false; }

// Ones in the bytes that the low eight bits select.
constexpr Word bytes_selected(Word strobe) { return byte_mask(strobe); }

// Only a four-state simulator has X and Z. There, `known` gives zero for such a bit.
constexpr Word unknown_word() { return 0; }
constexpr Bit is_unknown(Word /*value*/) { return false; }
constexpr Word known(Word value) { return value; }

// An array whose size is set while the simulation runs.
class WordArray {
 public:
  void resize(Word size) { words_.resize(size); }
  [[nodiscard]] Word get(Word index) const { return words_[index]; }
  void set(Word index, Word value) { words_[index] = value; }

 private:
  std::vector<Word> words_;
};

// First in, first out. The caller must not push to a full one, or pop an empty one.
template <class Item, std::size_t Capacity>
class Fifo {
 public:
  void clear() { head_ = tail_ = 0; }
  [[nodiscard]] Bit empty() const { return head_ == tail_; }
  [[nodiscard]] Bit full() const { return tail_ - head_ == Capacity; }
  [[nodiscard]] Item& front() { return items_[head_ % Capacity]; }
  void push(const Item& item) { items_[tail_++ % Capacity] = item; }
  void pop() { ++head_; }

 private:
  std::array<Item, Capacity> items_{};
  u64 head_ = 0;
  u64 tail_ = 0;
};

// Eight bytes of a bus's data, or all of a narrower bus's, and a strobe bit for each byte.
struct Lane {
  Word data;
  Word strobe;
};

// The bytes of one beat on a bus. Copying costs only as much as the bus is wide.
class Lanes {
 public:
  static constexpr unsigned kMost = 16;

  // All of them hold zeros.
  explicit Lanes(unsigned count = 1) : count_(count) {
    lanes_[0] = {};
    for (unsigned i = 1; i < count; ++i) lanes_[i] = {};
  }
  Lanes(const Lanes& other) { *this = other; }
  Lanes& operator=(const Lanes& other) {
    count_ = other.count_;
    lanes_[0] = other.lanes_[0];
    for (unsigned i = 1; i < count_; ++i) lanes_[i] = other.lanes_[i];
    return *this;
  }
  ~Lanes() = default;

  [[nodiscard]] Lane& operator[](unsigned index) { return lanes_[index]; }
  [[nodiscard]] const Lane& operator[](unsigned index) const { return lanes_[index]; }

 private:
  unsigned count_;
  std::array<Lane, kMost> lanes_;
};

}  // namespace native
}  // namespace rvscout
