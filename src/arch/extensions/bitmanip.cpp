// Zba, Zbb, Zbc and Zbs.
#include "arch/extensions/table.hpp"

namespace rvscout::table {
namespace {

using namespace formats;
constexpr Class kBits = Class::bitmanip;

template <int Shift>
constexpr auto kShiftAdd = [](auto a, auto b) { return (a << Shift) + b; };
template <int Shift>
constexpr auto kShiftAddWord = [](auto a, auto b) { return ((a & 0xffffffff) << Shift) + b; };

void add_zba(Builder& t) {
  constexpr auto slli_uw = [](auto a, auto b) { return (a & 0xffffffff) << amount(b); };
  // clang-format off
  t.section({Ext::zba});
  t.row("sh1add",    "0010000 ..... ..... 010 ..... 0110011", kR,     kBits, compute(kShiftAdd<1>));
  t.row("sh2add",    "0010000 ..... ..... 100 ..... 0110011", kR,     kBits, compute(kShiftAdd<2>));
  t.row("sh3add",    "0010000 ..... ..... 110 ..... 0110011", kR,     kBits, compute(kShiftAdd<3>));
  t.section({Ext::zba}, 64);
  t.row("add.uw",    "0000100 ..... ..... 000 ..... 0111011", kR,     kBits, compute(kShiftAddWord<0>));
  t.row("sh1add.uw", "0010000 ..... ..... 010 ..... 0111011", kR,     kBits, compute(kShiftAddWord<1>));
  t.row("sh2add.uw", "0010000 ..... ..... 100 ..... 0111011", kR,     kBits, compute(kShiftAddWord<2>));
  t.row("sh3add.uw", "0010000 ..... ..... 110 ..... 0111011", kR,     kBits, compute(kShiftAddWord<3>));
  t.row("slli.uw",   "000010. ..... ..... 001 ..... 0011011", kShift, kBits, compute(slli_uw));
  // clang-format on
}

template <class T>
T or_combine(T a) {
  T result = 0;
  for (T byte = 0xff; byte != 0; byte <<= 8) result |= (a & byte) != 0 ? byte : 0;
  return result;
}

void add_zbb(Builder& t) {
  constexpr auto andn = [](auto a, auto b) { return a & ~b; };
  constexpr auto orn = [](auto a, auto b) { return a | ~b; };
  constexpr auto xnor = [](auto a, auto b) { return ~(a ^ b); };
  constexpr auto clz = [](auto a, auto) { return std::countl_zero(a); };
  constexpr auto ctz = [](auto a, auto) { return std::countr_zero(a); };
  constexpr auto cpop = [](auto a, auto) { return std::popcount(a); };
  constexpr auto sext_b = [](auto a, auto) { return sign_extend(a, 8); };
  constexpr auto sext_h = [](auto a, auto) { return sign_extend(a, 16); };
  constexpr auto zext_h = [](auto a, auto) { return a & 0xffff; };
  constexpr auto rol = [](auto a, auto b) { return std::rotl(a, amount(b)); };
  constexpr auto ror = [](auto a, auto b) { return std::rotr(a, amount(b)); };
  constexpr auto orc_b = [](auto a, auto) { return or_combine(a); };
  constexpr auto rev8 = [](auto a, auto) { return __builtin_bswap64(a) >> (64 - kWidth<decltype(a)>); };
  // clang-format off
  t.section({Ext::zbb});
  t.row("andn",   "0100000 ..... ..... 111 ..... 0110011", kR,         kBits, compute(andn));
  t.row("orn",    "0100000 ..... ..... 110 ..... 0110011", kR,         kBits, compute(orn));
  t.row("xnor",   "0100000 ..... ..... 100 ..... 0110011", kR,         kBits, compute(xnor));
  t.row("clz",    "0110000 00000 ..... 001 ..... 0010011", kUnary,     kBits, compute(clz));
  t.row("ctz",    "0110000 00001 ..... 001 ..... 0010011", kUnary,     kBits, compute(ctz));
  t.row("cpop",   "0110000 00010 ..... 001 ..... 0010011", kUnary,     kBits, compute(cpop));
  t.row("max",    "0000101 ..... ..... 110 ..... 0110011", kR,         kBits, compute(kMax));
  t.row("maxu",   "0000101 ..... ..... 111 ..... 0110011", kR,         kBits, compute(kMaxUnsigned));
  t.row("min",    "0000101 ..... ..... 100 ..... 0110011", kR,         kBits, compute(kMin));
  t.row("minu",   "0000101 ..... ..... 101 ..... 0110011", kR,         kBits, compute(kMinUnsigned));
  t.row("sext.b", "0110000 00100 ..... 001 ..... 0010011", kUnary,     kBits, compute(sext_b));
  t.row("sext.h", "0110000 00101 ..... 001 ..... 0010011", kUnary,     kBits, compute(sext_h));
  t.row("rol",    "0110000 ..... ..... 001 ..... 0110011", kR,         kBits, compute(rol));
  t.row("ror",    "0110000 ..... ..... 101 ..... 0110011", kR,         kBits, compute(ror));
  t.row("rori",   "011000. ..... ..... 101 ..... 0010011", kShift,     kBits, compute(ror));
  t.row("orc.b",  "0010100 00111 ..... 101 ..... 0010011", kUnary,     kBits, compute(orc_b));
  t.section({Ext::zbb}, 32);
  t.row("zext.h", "0000100 00000 ..... 100 ..... 0110011", kUnary,     kBits, compute(zext_h));
  t.row("rev8",   "0110100 11000 ..... 101 ..... 0010011", kUnary,     kBits, compute(rev8));
  t.section({Ext::zbb}, 64);
  t.row("zext.h", "0000100 00000 ..... 100 ..... 0111011", kUnary,     kBits, compute(zext_h));
  t.row("rev8",   "0110101 11000 ..... 101 ..... 0010011", kUnary,     kBits, compute(rev8));
  t.row("clzw",   "0110000 00000 ..... 001 ..... 0011011", kUnary,     kBits, word(clz));
  t.row("ctzw",   "0110000 00001 ..... 001 ..... 0011011", kUnary,     kBits, word(ctz));
  t.row("cpopw",  "0110000 00010 ..... 001 ..... 0011011", kUnary,     kBits, word(cpop));
  t.row("rolw",   "0110000 ..... ..... 001 ..... 0111011", kR,         kBits, word(rol));
  t.row("rorw",   "0110000 ..... ..... 101 ..... 0111011", kR,         kBits, word(ror));
  t.row("roriw",  "0110000 ..... ..... 101 ..... 0011011", kShiftWord, kBits, word(ror));
  // clang-format on
}

u128 carryless_product(u64 a, u64 b) {
  u128 product = 0;
  for (; b != 0; b &= b - 1) product ^= u128{a} << std::countr_zero(b);
  return product;
}

void add_zbc(Builder& t) {
  constexpr auto low = [](auto a, auto b) { return carryless_product(a, b); };
  constexpr auto high = [](auto a, auto b) { return carryless_product(a, b) >> kWidth<decltype(a)>; };
  constexpr auto reversed = [](auto a, auto b) { return carryless_product(a, b) >> (kWidth<decltype(a)> - 1); };
  // clang-format off
  t.section({Ext::zbc});
  t.row("clmul",  "0000101 ..... ..... 001 ..... 0110011", kR, kBits, compute(low));
  t.row("clmulh", "0000101 ..... ..... 011 ..... 0110011", kR, kBits, compute(high));
  t.row("clmulr", "0000101 ..... ..... 010 ..... 0110011", kR, kBits, compute(reversed));
  // clang-format on
}

void add_zbs(Builder& t) {
  constexpr auto clear = [](auto a, auto b) { return a & ~bit(amount(b)); };
  constexpr auto extract = [](auto a, auto b) { return has_bit(a, amount(b)); };
  constexpr auto invert = [](auto a, auto b) { return a ^ bit(amount(b)); };
  constexpr auto set = [](auto a, auto b) { return a | bit(amount(b)); };
  // clang-format off
  t.section({Ext::zbs});
  t.row("bclr",  "0100100 ..... ..... 001 ..... 0110011", kR,     kBits, compute(clear));
  t.row("bclri", "010010. ..... ..... 001 ..... 0010011", kShift, kBits, compute(clear));
  t.row("bext",  "0100100 ..... ..... 101 ..... 0110011", kR,     kBits, compute(extract));
  t.row("bexti", "010010. ..... ..... 101 ..... 0010011", kShift, kBits, compute(extract));
  t.row("binv",  "0110100 ..... ..... 001 ..... 0110011", kR,     kBits, compute(invert));
  t.row("binvi", "011010. ..... ..... 001 ..... 0010011", kShift, kBits, compute(invert));
  t.row("bset",  "0010100 ..... ..... 001 ..... 0110011", kR,     kBits, compute(set));
  t.row("bseti", "001010. ..... ..... 001 ..... 0010011", kShift, kBits, compute(set));
  // clang-format on
}

}  // namespace

Extension extension::zba() { return {.add_rows = add_zba, .samples = {"sh2add a0, a1, a2", "sh3add a0, a1, a2"}}; }
Extension extension::zbb() { return {.add_rows = add_zbb, .samples = {"cpop a0, a1", "clz a0, a1"}}; }
Extension extension::zbc() { return {.add_rows = add_zbc, .samples = {"clmul a0, a1, a2", "clmulr a0, a1, a2"}}; }
Extension extension::zbs() { return {.add_rows = add_zbs, .samples = {"binv a0, a1, a2", "bseti a0, a2, 30"}}; }

}  // namespace rvscout::table
