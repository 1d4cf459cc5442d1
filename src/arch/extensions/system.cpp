// Zifencei, Zicsr, the counters, Sdext, and the machine-mode instructions, which come with the CSRs
// that they use.
#include "arch/extensions/table.hpp"

namespace rvscout::table {
namespace {

using namespace formats;

template <Action Change>
void access_csr(Execution& x) {
  const u16 number = x.step().csr();
  const bool writes = x.step().writes_csr();
  if (!x.csrs().permits(number, writes, x.mode())) return x.raise_illegal();
  const Csrs::Value old = x.csrs().read(number);
  x.write_rd(old.bits, old.unknown);
  if (!writes) return;
  // The write lands after the instruction has been counted, and a write to minstret replaces the count.
  x.settle_count(/*counts=*/(number & ~csr::kHighHalf) != csr::minstret);
  x.csrs().modify(number, Change, x.rs1() | x.step().csr_immediate());
}
template <Action Change>
constexpr Meaning kAccessesCsr = does(Change, access_csr<Change>);

void mret(Execution& x) {
  if (x.mode() != Mode::machine || !x.profile().machine_mode) return x.raise_illegal();
  x.return_from_trap(Mode::machine);
}

// The wait itself is timing, which the model does not have.
void wfi(Execution& x) {
  if (x.mode() != Mode::machine && (x.csrs().status() & mstatus::kTw) != 0) x.raise_illegal();
}

void dret(Execution& x) {
  if (!x.csrs().halted()) return x.raise_illegal();
  x.leave_debug_mode();
}

// clang-format off
void add_zifencei(Builder& t) {
  t.section({Ext::zifencei});
  t.row("fence.i", "....... ..... ..... 001 ..... 0001111", kNone,   Class::fence,  does(Action::fence, nothing));
}

void add_zicsr(Builder& t) {
  t.section({Ext::zicsr});
  t.row("csrrw",   "....... ..... ..... 001 ..... 1110011", kCsr,    Class::csr,    kAccessesCsr<Action::csr_write>);
  t.row("csrrs",   "....... ..... ..... 010 ..... 1110011", kCsr,    Class::csr,    kAccessesCsr<Action::csr_set>);
  t.row("csrrc",   "....... ..... ..... 011 ..... 1110011", kCsr,    Class::csr,    kAccessesCsr<Action::csr_clear>);
  t.row("csrrwi",  "....... ..... ..... 101 ..... 1110011", kCsrImm, Class::csr,    kAccessesCsr<Action::csr_write>);
  t.row("csrrsi",  "....... ..... ..... 110 ..... 1110011", kCsrImm, Class::csr,    kAccessesCsr<Action::csr_set>);
  t.row("csrrci",  "....... ..... ..... 111 ..... 1110011", kCsrImm, Class::csr,    kAccessesCsr<Action::csr_clear>);
  t.row("mret",    "0011000 00010 00000 000 00000 1110011", kNone,   Class::system, does(Action::mret, mret));
  t.row("wfi",     "0001000 00101 00000 000 00000 1110011", kNone,   Class::system, does(Action::wfi, wfi));
}

void add_sdext(Builder& t) {
  t.section({Ext::sdext});
  t.row("dret",    "0111101 10010 00000 000 00000 1110011", kNone,   Class::system, does(Action::dret, dret));
}
// clang-format on

}  // namespace

Extension extension::zifencei() { return {.add_rows = add_zifencei, .samples = {"fence.i; mv a0, a1"}}; }
Extension extension::zicsr() { return {.add_rows = add_zicsr}; }
Extension extension::sdext() { return {.implies = {Ext::zicsr}, .add_rows = add_sdext, .assembler_knows = false}; }
Extension extension::zicntr() { return {.implies = {Ext::zicsr}, .assembler_knows = false}; }
Extension extension::zihpm() { return {.implies = {Ext::zicsr}, .assembler_knows = false}; }

}  // namespace rvscout::table
