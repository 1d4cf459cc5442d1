// Zbkb: bit manipulation for cryptography.
#include "arch/extensions/table.hpp"

namespace rvscout::table {
namespace {

// Bit n of the result is bit source(n) of `a`.
template <class T, class Source>
T permute(T a, Source source) {
  T result = 0;
  for (unsigned n = 0; n < kWidth<T>; ++n) result |= (a >> source(n) & 1) << n;
  return result;
}

void add_zbkb(Builder& t) {
  using namespace formats;
  constexpr auto pack = [](auto a, auto b) {
    constexpr unsigned kHalf = kWidth<decltype(a)> / 2;
    return b << kHalf | (a & low_mask(kHalf));
  };
  constexpr auto packh = [](auto a, auto b) { return (b & 0xff) << 8 | (a & 0xff); };
  constexpr auto brev8 = [](auto a, auto) { return permute(a, [](unsigned n) { return n ^ 7; }); };
  // The even bits come from the lower half, and the odd bits from the upper. `unzip` undoes that.
  constexpr auto zip = [](auto a, auto) { return permute(a, [](unsigned n) { return n / 2 + n % 2 * 16; }); };
  constexpr auto unzip = [](auto a, auto) { return permute(a, [](unsigned n) { return n % 16 * 2 + n / 16 % 2; }); };

  t.share(Ext::zbkb, {"andn", "orn", "xnor", "rol", "ror", "rori", "rev8", "rolw", "rorw", "roriw"});
  // clang-format off
  t.section({Ext::zbkb});
  t.row("pack",  "0000100 ..... ..... 100 ..... 0110011", kR,     Class::bitmanip, compute(pack));
  t.row("packh", "0000100 ..... ..... 111 ..... 0110011", kR,     Class::bitmanip, compute(packh));
  t.row("brev8", "0110100 00111 ..... 101 ..... 0010011", kUnary, Class::bitmanip, compute(brev8));
  t.section({Ext::zbkb}, 32);
  t.row("zip",   "0000100 01111 ..... 001 ..... 0010011", kUnary, Class::bitmanip, compute(zip));
  t.row("unzip", "0000100 01111 ..... 101 ..... 0010011", kUnary, Class::bitmanip, compute(unzip));
  t.section({Ext::zbkb}, 64);
  t.row("packw", "0000100 ..... ..... 100 ..... 0111011", kR,     Class::bitmanip, word(pack));
  // clang-format on
}

}  // namespace

Extension extension::zbkb() { return {.add_rows = add_zbkb, .samples = {"brev8 a0, a1"}}; }

}  // namespace rvscout::table
