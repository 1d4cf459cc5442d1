// Zicond.
#include "arch/extensions/table.hpp"

namespace rvscout::table {
namespace {

void add_zicond(Builder& t) {
  constexpr auto eqz = [](auto a, auto b) { return b == 0 ? 0 : a; };
  constexpr auto nez = [](auto a, auto b) { return b != 0 ? 0 : a; };
  t.section({Ext::zicond});
  t.row("czero.eqz", "0000111 ..... ..... 101 ..... 0110011", formats::kR, Class::alu, compute(eqz));
  t.row("czero.nez", "0000111 ..... ..... 111 ..... 0110011", formats::kR, Class::alu, compute(nez));
}

}  // namespace

Extension extension::zicond() {
  return {.add_rows = add_zicond, .samples = {"czero.eqz a0, a1, a2"}, .assembler_knows = false};
}

}  // namespace rvscout::table
