// M and its subset Zmmul.
#include "arch/extensions/table.hpp"

namespace rvscout::table {
namespace {

template <class T>
constexpr T high_half(i128 a, i128 b) {
  return static_cast<T>((static_cast<u128>(a) * static_cast<u128>(b)) >> kWidth<T>);
}

// Division never traps. Dividing by -1 is a negation, which also gives the overflow case.
template <class T>
constexpr T quotient(T a, T b) {
  if (b == 0) return ~T{0};
  return b == ~T{0} ? -a : static_cast<T>(as_signed(a) / as_signed(b));
}

template <class T>
constexpr T remainder(T a, T b) {
  if (b == 0) return a;
  return b == ~T{0} ? 0 : static_cast<T>(as_signed(a) % as_signed(b));
}

void add_zmmul(Builder& t) {
  using namespace formats;
  constexpr auto mul = [](auto a, auto b) { return a * b; };
  constexpr auto mulh = [](auto a, auto b) { return high_half<decltype(a)>(as_signed(a), as_signed(b)); };
  constexpr auto mulhsu = [](auto a, auto b) { return high_half<decltype(a)>(as_signed(a), b); };
  constexpr auto mulhu = [](auto a, auto b) { return high_half<decltype(a)>(a, b); };
  // clang-format off
  t.section({Ext::zmmul});
  t.row("mul",    "0000001 ..... ..... 000 ..... 0110011", kR, Class::mul, compute(mul));
  t.row("mulh",   "0000001 ..... ..... 001 ..... 0110011", kR, Class::mul, compute(mulh));
  t.row("mulhsu", "0000001 ..... ..... 010 ..... 0110011", kR, Class::mul, compute(mulhsu));
  t.row("mulhu",  "0000001 ..... ..... 011 ..... 0110011", kR, Class::mul, compute(mulhu));
  t.section({Ext::zmmul}, 64);
  t.row("mulw",   "0000001 ..... ..... 000 ..... 0111011", kR, Class::mul, word(mul));
  // clang-format on
}

void add_division(Builder& t) {
  using namespace formats;
  constexpr auto div = [](auto a, auto b) { return quotient(a, b); };
  constexpr auto divu = [](auto a, auto b) { return b == 0 ? ~b : a / b; };
  constexpr auto rem = [](auto a, auto b) { return remainder(a, b); };
  constexpr auto remu = [](auto a, auto b) { return b == 0 ? a : a % b; };
  // clang-format off
  t.section({Ext::m});
  t.row("div",    "0000001 ..... ..... 100 ..... 0110011", kR, Class::div, compute(div));
  t.row("divu",   "0000001 ..... ..... 101 ..... 0110011", kR, Class::div, compute(divu));
  t.row("rem",    "0000001 ..... ..... 110 ..... 0110011", kR, Class::div, compute(rem));
  t.row("remu",   "0000001 ..... ..... 111 ..... 0110011", kR, Class::div, compute(remu));
  t.section({Ext::m}, 64);
  t.row("divw",   "0000001 ..... ..... 100 ..... 0111011", kR, Class::div, word(div));
  t.row("divuw",  "0000001 ..... ..... 101 ..... 0111011", kR, Class::div, word(divu));
  t.row("remw",   "0000001 ..... ..... 110 ..... 0111011", kR, Class::div, word(rem));
  t.row("remuw",  "0000001 ..... ..... 111 ..... 0111011", kR, Class::div, word(remu));
  // clang-format on
}

}  // namespace

Extension extension::zmmul() { return {.add_rows = add_zmmul, .samples = {"mul a0, a1, a2", "mulhu a0, a1, a2"}}; }

Extension extension::m() {
  return {.implies = {Ext::zmmul}, .add_rows = add_division, .samples = {"divu a0, a1, a2", "remu a0, a1, a2"}};
}

}  // namespace rvscout::table
