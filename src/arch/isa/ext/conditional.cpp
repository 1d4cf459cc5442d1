// Zicond.
#include "arch/isa/table.hpp"

namespace rvscout::table {

void add_conditional(Builder& t) {
  constexpr auto eqz = [](auto a, auto b) { return b == 0 ? 0 : a; };
  constexpr auto nez = [](auto a, auto b) { return b != 0 ? 0 : a; };
  t.section({Ext::zicond});
  t.row("czero.eqz", "0000111 ..... ..... 101 ..... 0110011", formats::kR, Class::alu, compute(eqz));
  t.row("czero.nez", "0000111 ..... ..... 111 ..... 0110011", formats::kR, Class::alu, compute(nez));
}

}  // namespace rvscout::table
