// The language of language.hpp, as a writer of SystemVerilog. Each of its parts does in that text what
// its namesake in native.hpp does at once. The text keeps to what Icarus 11 takes.
#pragma once

#include <array>
#include <concepts>
#include <functional>
#include <string>
#include <vector>

#include "base/bits.hpp"

namespace rvscout {
inline namespace verilog {

// Collects the text. Operators have no way to be handed a writer, so one that lives is the current one.
class Writer {
 public:
  // `lanes` is the count of the widest bus.
  explicit Writer(unsigned lanes);
  Writer(const Writer&) = delete;
  Writer& operator=(const Writer&) = delete;
  ~Writer();
  static Writer& current();

  // Writes a task that does what `body` does.
  void task(std::string_view name, const std::function<void()>& body);
  // The variables, and then the tasks.
  [[nodiscard]] std::string text() const { return declarations_ + tasks_; }

  [[nodiscard]] unsigned lanes() const { return lanes_; }
  // Returns the new variable's name, which is made up if none is given.
  std::string declare(std::string name = "", std::string_view dimension = "");
  void statement(const std::string& text);
  void block(const std::string& head, const std::function<void()>& body);

 private:
  unsigned lanes_;
  unsigned variables_ = 0;
  unsigned depth_ = 0;
  std::string declarations_;
  std::string tasks_;
};

// It is evaluated where it is used, and has 64 bits.
struct Expr {
  Expr(u64 value);  // implicit, so that numbers mix with expressions
  explicit Expr(std::string verilog) : text(std::move(verilog)) {}
  std::string text;
};

Expr operator!(const Expr& a);
Expr operator~(const Expr& a);
Expr operator+(const Expr& a, const Expr& b);
Expr operator-(const Expr& a, const Expr& b);
Expr operator*(const Expr& a, const Expr& b);
Expr operator%(const Expr& a, const Expr& b);
Expr operator&(const Expr& a, const Expr& b);
Expr operator|(const Expr& a, const Expr& b);
Expr operator^(const Expr& a, const Expr& b);
Expr operator<<(const Expr& a, const Expr& b);
Expr operator>>(const Expr& a, const Expr& b);
Expr operator&&(const Expr& a, const Expr& b);
Expr operator||(const Expr& a, const Expr& b);
Expr operator==(const Expr& a, const Expr& b);
Expr operator!=(const Expr& a, const Expr& b);
Expr operator<(const Expr& a, const Expr& b);
Expr operator>(const Expr& a, const Expr& b);
Expr operator>=(const Expr& a, const Expr& b);

// A variable. Making one from a value, or assigning to it, writes a statement.
struct Word : Expr {
  struct Named {
    const char* name;
  };

  Word(const Expr& value) : Expr(Writer::current().declare()) { *this = value; }
  Word(const Word& value) : Word(static_cast<const Expr&>(value)) {}
  template <std::integral Number>
  Word(Number value) : Word(Expr(value)) {}
  Word(Named named) : Expr(Writer::current().declare(named.name)) { *this = 0; }
  ~Word() = default;

  Word& operator=(const Expr& value);
  Word& operator=(const Word& value) { return *this = static_cast<const Expr&>(value); }
  template <std::integral Number>
  Word& operator=(Number value) {
    return *this = Expr(value);
  }
  void operator+=(const Expr& value) { *this = *this + value; }
  void operator-=(const Expr& value) { *this = *this - value; }
  void operator|=(const Expr& value) { *this = *this | value; }
  void operator&=(const Expr& value) { *this = *this & value; }
};
using Bit = Word;

constexpr Word::Named named(const char* name) { return {name}; }

struct Otherwise {
  void otherwise(const std::function<void()>& action) const { Writer::current().block("else", action); }
};
Otherwise when(const Expr& condition, const std::function<void()>& action);
void repeat_while(const std::function<Expr()>& condition, const std::function<void()>& action);
Expr pick(const Expr& condition, const Expr& if_true, const Expr& if_false);
Expr bytes_selected(const Expr& strobe);
Expr unknown_word();
Expr is_unknown(const Expr& value);
Expr known(const Expr& value);

class WordArray {
 public:
  void resize(const Expr& size);
  [[nodiscard]] Expr get(const Expr& index) const;
  void set(const Expr& index, const Expr& value);

 private:
  std::string name_ = Writer::current().declare("", "[]");
};

// Each place has variables of its own, and the items move up when the first one leaves.
template <class Item, std::size_t Capacity>
class Fifo {
 public:
  void clear() { size_ = 0; }
  [[nodiscard]] Expr empty() const { return size_ == 0; }
  [[nodiscard]] Expr full() const { return size_ == Capacity; }
  [[nodiscard]] Item& front() { return items_[0]; }
  void push(const Item& item) {
    for (std::size_t i = 0; i < Capacity; ++i) when(size_ == i, [&] { items_[i] = item; });
    size_ += 1;
  }
  void pop() {
    size_ -= 1;
    when(size_ != 0, [&] {
      for (std::size_t i = 0; i + 1 < Capacity; ++i) when(size_ > i, [&] { items_[i] = items_[i + 1]; });
    });
  }

 private:
  std::array<Item, Capacity> items_;
  Word size_ = 0;
};

struct Lane {
  Word data = 0;
  Word strobe = 0;
};

// It always has room for the widest bus, as a queue's places are made before their contents.
class Lanes {
 public:
  static constexpr unsigned kMost = 16;

  explicit Lanes(unsigned /*count*/ = 1) : lanes_(Writer::current().lanes()) {}
  // These rule out a move, which would take over the other's variables and write no statement.
  Lanes(const Lanes&) = default;
  Lanes& operator=(const Lanes&) = default;
  ~Lanes() = default;

  [[nodiscard]] Lane& operator[](unsigned index) { return lanes_.at(index); }
  [[nodiscard]] const Lane& operator[](unsigned index) const { return lanes_.at(index); }

 private:
  std::vector<Lane> lanes_;
};

}  // namespace verilog
}  // namespace rvscout
