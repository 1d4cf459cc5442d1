// Zicsr, Zifencei Sdext, and the machine-mode instructions, which come with the CSRs that they use.
#include "arch/isa/table.hpp"

namespace rvscout::table {

void add_system(Builder& t) {
  using namespace formats;
  // clang-format off
  t.section({Ext::zifencei});
  t.row("fence.i", "....... ..... ..... 001 ..... 0001111", kNone,   Class::fence,  does(Action::fence));

  t.section({Ext::zicsr});
  t.row("csrrw",   "....... ..... ..... 001 ..... 1110011", kCsr,    Class::csr,    does(Action::csr_write));
  t.row("csrrs",   "....... ..... ..... 010 ..... 1110011", kCsr,    Class::csr,    does(Action::csr_set));
  t.row("csrrc",   "....... ..... ..... 011 ..... 1110011", kCsr,    Class::csr,    does(Action::csr_clear));
  t.row("csrrwi",  "....... ..... ..... 101 ..... 1110011", kCsrImm, Class::csr,    does(Action::csr_write));
  t.row("csrrsi",  "....... ..... ..... 110 ..... 1110011", kCsrImm, Class::csr,    does(Action::csr_set));
  t.row("csrrci",  "....... ..... ..... 111 ..... 1110011", kCsrImm, Class::csr,    does(Action::csr_clear));
  t.row("mret",    "0011000 00010 00000 000 00000 1110011", kNone,   Class::system, does(Action::mret));
  t.row("wfi",     "0001000 00101 00000 000 00000 1110011", kNone,   Class::system, does(Action::wfi));

  t.section({Ext::sdext});
  t.row("dret",    "0111101 10010 00000 000 00000 1110011", kNone,   Class::system, does(Action::dret));
  // clang-format on
}

}  // namespace rvscout::table
