// The instruction table, and the words that its rows are written in. Each extension's file in
// this folder adds its rows.
#pragma once

#include <limits>
#include <type_traits>
#include <vector>

#include "arch/iss/execution.hpp"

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
  // These ops, which other extensions have added, belong to this one too.
  void share(Ext extension, std::initializer_list<std::string_view> names);

  std::vector<Op> ops;

 private:
  ExtSet needs_;
  u8 only_xlen_ = 0;
};

void add_base(Builder& t);

namespace extension {
#define RVSCOUT_EXTENSION(name) Extension name();
#include "arch/extensions/list.def"
#undef RVSCOUT_EXTENSION
}  // namespace extension

// An operation is a generic lambda, which gets u32 operands on RV32 and u64 on RV64.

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

// An op has rs2 or an immediate, and the absent one is zero.
template <auto Function>
constexpr Behaviour kComputes{[](Execution& x) { x.write_rd(Function(x.rs1(), x.rs2() + x.imm())); }, Function};

// rd gets the result of the operation.
template <class F>
constexpr Meaning compute(F /*operation*/) {
  return {Action::compute, kComputes<apply<F, u32>>, kComputes<apply<F, u64>>};
}

template <class F>
u64 apply_to_words(u64 a, u64 b) {
  return sign_extend(apply<F, u32>(a, b), 32);
}

// RV64's *w form of an operation.
template <class F>
constexpr Meaning word(F /*operation*/) {
  return {Action::compute, {}, kComputes<apply_to_words<F>>};
}

// Any other op: `execute` is all that it does, at either XLEN. `bytes` is the size of its access.
constexpr Meaning does(Action action, void (*execute)(Execution&), u8 bytes = 0) {
  return {action, {execute}, {execute}, bytes};
}

// That of an instruction of the user's own, whose result only the core can tell.
constexpr Meaning kCustom = does(Action::custom, [](Execution& x) { x.write_rd(0, /*unknown=*/~u64{0}); });

// For a fence. One hart always sees its own accesses in order.
constexpr void nothing(Execution& /*x*/) {}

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
