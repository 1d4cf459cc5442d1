// RV32I and RV64I.
#include "arch/isa/table.hpp"

namespace rvscout::table {

void add_base(Builder& t) {
  using namespace formats;
  constexpr auto sub = [](auto a, auto b) { return a - b; };
  constexpr auto sll = [](auto a, auto b) { return a << amount(b); };
  constexpr auto srl = [](auto a, auto b) { return a >> amount(b); };
  constexpr auto sra = [](auto a, auto b) { return as_signed(a) >> amount(b); };
  constexpr auto eq = [](auto a, auto b) { return a == b; };
  constexpr auto ne = [](auto a, auto b) { return a != b; };
  constexpr auto lt = [](auto a, auto b) { return as_signed(a) < as_signed(b); };
  constexpr auto ge = [](auto a, auto b) { return as_signed(a) >= as_signed(b); };
  constexpr auto ltu = [](auto a, auto b) { return a < b; };
  constexpr auto geu = [](auto a, auto b) { return a >= b; };

  // clang-format off
  t.section({});
  t.row("lui",    "....... ..... ..... ... ..... 0110111", kU,      Class::upper,   compute(kAdd));
  t.row("auipc",  "....... ..... ..... ... ..... 0010111", kU,      Class::upper,   does(Action::auipc));
  t.row("jal",    "....... ..... ..... ... ..... 1101111", kJ,      Class::jump,    does(Action::jal));
  t.row("jalr",   "....... ..... ..... 000 ..... 1100111", kOffset, Class::jump,    does(Action::jalr));
  t.row("beq",    "....... ..... ..... 000 ..... 1100011", kB,      Class::branch,  compute(eq, Action::branch));
  t.row("bne",    "....... ..... ..... 001 ..... 1100011", kB,      Class::branch,  compute(ne, Action::branch));
  t.row("blt",    "....... ..... ..... 100 ..... 1100011", kB,      Class::branch,  compute(lt, Action::branch));
  t.row("bge",    "....... ..... ..... 101 ..... 1100011", kB,      Class::branch,  compute(ge, Action::branch));
  t.row("bltu",   "....... ..... ..... 110 ..... 1100011", kB,      Class::branch,  compute(ltu, Action::branch));
  t.row("bgeu",   "....... ..... ..... 111 ..... 1100011", kB,      Class::branch,  compute(geu, Action::branch));
  t.row("lb",     "....... ..... ..... 000 ..... 0000011", kOffset, Class::load,    accesses(Action::load, 1));
  t.row("lh",     "....... ..... ..... 001 ..... 0000011", kOffset, Class::load,    accesses(Action::load, 2));
  t.row("lw",     "....... ..... ..... 010 ..... 0000011", kOffset, Class::load,    accesses(Action::load, 4));
  t.row("lbu",    "....... ..... ..... 100 ..... 0000011", kOffset, Class::load,    accesses(Action::load, 1, false));
  t.row("lhu",    "....... ..... ..... 101 ..... 0000011", kOffset, Class::load,    accesses(Action::load, 2, false));
  t.row("sb",     "....... ..... ..... 000 ..... 0100011", kS,      Class::store,   accesses(Action::store, 1));
  t.row("sh",     "....... ..... ..... 001 ..... 0100011", kS,      Class::store,   accesses(Action::store, 2));
  t.row("sw",     "....... ..... ..... 010 ..... 0100011", kS,      Class::store,   accesses(Action::store, 4));
  t.row("addi",   "....... ..... ..... 000 ..... 0010011", kI,      Class::alu_imm, compute(kAdd));
  t.row("slti",   "....... ..... ..... 010 ..... 0010011", kI,      Class::alu_imm, compute(lt));
  t.row("sltiu",  "....... ..... ..... 011 ..... 0010011", kI,      Class::alu_imm, compute(ltu));
  t.row("xori",   "....... ..... ..... 100 ..... 0010011", kI,      Class::alu_imm, compute(kXor));
  t.row("ori",    "....... ..... ..... 110 ..... 0010011", kI,      Class::alu_imm, compute(kOr));
  t.row("andi",   "....... ..... ..... 111 ..... 0010011", kI,      Class::alu_imm, compute(kAnd));
  t.row("slli",   "000000. ..... ..... 001 ..... 0010011", kShift,  Class::shift,   compute(sll));
  t.row("srli",   "000000. ..... ..... 101 ..... 0010011", kShift,  Class::shift,   compute(srl));
  t.row("srai",   "010000. ..... ..... 101 ..... 0010011", kShift,  Class::shift,   compute(sra));
  t.row("add",    "0000000 ..... ..... 000 ..... 0110011", kR,      Class::alu,     compute(kAdd));
  t.row("sub",    "0100000 ..... ..... 000 ..... 0110011", kR,      Class::alu,     compute(sub));
  t.row("sll",    "0000000 ..... ..... 001 ..... 0110011", kR,      Class::shift,   compute(sll));
  t.row("slt",    "0000000 ..... ..... 010 ..... 0110011", kR,      Class::alu,     compute(lt));
  t.row("sltu",   "0000000 ..... ..... 011 ..... 0110011", kR,      Class::alu,     compute(ltu));
  t.row("xor",    "0000000 ..... ..... 100 ..... 0110011", kR,      Class::alu,     compute(kXor));
  t.row("srl",    "0000000 ..... ..... 101 ..... 0110011", kR,      Class::shift,   compute(srl));
  t.row("sra",    "0100000 ..... ..... 101 ..... 0110011", kR,      Class::shift,   compute(sra));
  t.row("or",     "0000000 ..... ..... 110 ..... 0110011", kR,      Class::alu,     compute(kOr));
  t.row("and",    "0000000 ..... ..... 111 ..... 0110011", kR,      Class::alu,     compute(kAnd));
  t.row("fence",  "....... ..... ..... 000 ..... 0001111", kFence,  Class::fence,   does(Action::fence));
  t.row("ecall",  "0000000 00000 00000 000 00000 1110011", kNone,   Class::system,  does(Action::ecall));
  t.row("ebreak", "0000000 00001 00000 000 00000 1110011", kNone,   Class::system,  does(Action::ebreak));

  t.section({}, 64);
  t.row("lwu",    "....... ..... ..... 110 ..... 0000011", kOffset,    Class::load,    accesses(Action::load, 4, false));
  t.row("ld",     "....... ..... ..... 011 ..... 0000011", kOffset,    Class::load,    accesses(Action::load, 8));
  t.row("sd",     "....... ..... ..... 011 ..... 0100011", kS,         Class::store,   accesses(Action::store, 8));
  t.row("addiw",  "....... ..... ..... 000 ..... 0011011", kI,         Class::alu_imm, word(kAdd));
  t.row("slliw",  "0000000 ..... ..... 001 ..... 0011011", kShiftWord, Class::shift,   word(sll));
  t.row("srliw",  "0000000 ..... ..... 101 ..... 0011011", kShiftWord, Class::shift,   word(srl));
  t.row("sraiw",  "0100000 ..... ..... 101 ..... 0011011", kShiftWord, Class::shift,   word(sra));
  t.row("addw",   "0000000 ..... ..... 000 ..... 0111011", kR,         Class::alu,     word(kAdd));
  t.row("subw",   "0100000 ..... ..... 000 ..... 0111011", kR,         Class::alu,     word(sub));
  t.row("sllw",   "0000000 ..... ..... 001 ..... 0111011", kR,         Class::shift,   word(sll));
  t.row("srlw",   "0000000 ..... ..... 101 ..... 0111011", kR,         Class::shift,   word(srl));
  t.row("sraw",   "0100000 ..... ..... 101 ..... 0111011", kR,         Class::shift,   word(sra));
  // clang-format on
}

}  // namespace rvscout::table
