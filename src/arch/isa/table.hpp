// The instruction table, and the words that its rows are written in. Each extension's file in
// ext/ adds its rows.
#pragma once

#include <limits>
#include <type_traits>
#include <vector>

#include "arch/isa/op.hpp"

namespace rvscout {

// Every op of every extension and both XLENs.
const std::vector<Op>& all_ops();

namespace table {

class Builder {
 public:
  // The rows that follow need these extensions, and this XLEN unless it is 0.
  void section(ExtSet needs, u8 only_xlen = 0);
  void row(std::string_view name, std::string_view pattern, const Format& format, Class cls, const Meaning& meaning);
  // A compressed op, with the class and meaning of the one that it expands to.
  void row(std::string_view name, std::string_view pattern, const Format& format, std::string_view expansion);

  std::vector<Op> ops;

 private:
  ExtSet needs_;
  u8 only_xlen_ = 0;
};

void add_base(Builder& t);
void add_system(Builder& t);
void add_multiply(Builder& t);
void add_atomic(Builder& t);
void add_bitmanip(Builder& t);
void add_conditional(Builder& t);
void add_compressed(Builder& t);

// A meaning is a generic lambda, which gets u32 operands on RV32 and u64 on RV64.

template <class T>
constexpr unsigned kWidth = std::numeric_limits<T>::digits;

template <class T>
constexpr auto as_signed(T value) {
  return static_cast<std::make_signed_t<T>>(value);
}

// The part of `b` that counts as a shift amount or bit index.
template <class T>
constexpr int amount(T b) {
  return static_cast<int>(b % kWidth<T>);
}

template <class F, class T>
u64 apply(u64 a, u64 b) {
  return static_cast<T>(F{}(static_cast<T>(a), static_cast<T>(b)));
}

template <class F>
constexpr Meaning compute(F /*function*/, Action action = Action::compute) {
  return {action, apply<F, u32>, apply<F, u64>};
}

// RV64's *w form of an operation.
template <class F>
constexpr Meaning word(F /*function*/) {
  return {Action::compute, nullptr, [](u64 a, u64 b) -> u64 { return sign_extend(apply<F, u32>(a, b), 32); }};
}

constexpr Meaning does(Action action) { return {action}; }
constexpr Meaning accesses(Action action, u8 bytes, bool sign_extends = true) {
  return {action, nullptr, nullptr, bytes, sign_extends};
}

// Operations that several extensions use.
constexpr auto kAdd = [](auto a, auto b) { return a + b; };
constexpr auto kXor = [](auto a, auto b) { return a ^ b; };
constexpr auto kOr = [](auto a, auto b) { return a | b; };
constexpr auto kAnd = [](auto a, auto b) { return a & b; };
constexpr auto kMin = [](auto a, auto b) { return as_signed(a) < as_signed(b) ? a : b; };
constexpr auto kMax = [](auto a, auto b) { return as_signed(a) < as_signed(b) ? b : a; };
constexpr auto kMinUnsigned = [](auto a, auto b) { return a < b ? a : b; };
constexpr auto kMaxUnsigned = [](auto a, auto b) { return a < b ? b : a; };

}  // namespace table
}  // namespace rvscout
