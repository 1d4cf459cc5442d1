// RV32I and RV64I.
#include "arch/extensions/table.hpp"

namespace rvscout::table {
namespace {

void auipc(Execution& x) { x.write_rd(x.pc() + x.imm()); }

void jump_and_link(Execution& x, u64 target) {
  const u64 link = x.next_pc();
  if (x.jump(target)) x.write_rd(link);
}
void jal(Execution& x) { jump_and_link(x, x.pc() + x.imm()); }
void jalr(Execution& x) { jump_and_link(x, (x.rs1() + x.imm()) & ~u64{1}); }

template <auto Condition>
void branch_if(Execution& x) {
  if (Condition(x.rs1(), x.rs2()) != 0) x.jump(x.pc() + x.imm());
}
template <class F>
constexpr Meaning branch(F /*condition*/) {
  return {Action::branch, {branch_if<apply<F, u32>>, apply<F, u32>}, {branch_if<apply<F, u64>>, apply<F, u64>}};
}

// T is the type in memory. A signed one is sign-extended.
template <class T>
void load(Execution& x) {
  if (const auto value = x.load(x.rs1() + x.imm(), sizeof(T))) x.write_rd(static_cast<T>(*value));
}
template <class T>
void store(Execution& x) {
  x.store(x.rs1() + x.imm(), sizeof(T), x.rs2());
}
template <class T>
constexpr Meaning kLoads = does(Action::load, load<T>, sizeof(T));
template <class T>
constexpr Meaning kStores = does(Action::store, store<T>, sizeof(T));

void ecall(Execution& x) { x.raise(ecall_cause(x.mode())); }
void ebreak(Execution& x) { x.raise(Cause::breakpoint, x.pc()); }

}  // namespace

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
  t.row("auipc",  "....... ..... ..... ... ..... 0010111", kU,      Class::upper,   does(Action::auipc, auipc));
  t.row("jal",    "....... ..... ..... ... ..... 1101111", kJ,      Class::jump,    does(Action::jal, jal));
  t.row("jalr",   "....... ..... ..... 000 ..... 1100111", kOffset, Class::jump,    does(Action::jalr, jalr));
  t.row("beq",    "....... ..... ..... 000 ..... 1100011", kB,      Class::branch,  branch(eq));
  t.row("bne",    "....... ..... ..... 001 ..... 1100011", kB,      Class::branch,  branch(ne));
  t.row("blt",    "....... ..... ..... 100 ..... 1100011", kB,      Class::branch,  branch(lt));
  t.row("bge",    "....... ..... ..... 101 ..... 1100011", kB,      Class::branch,  branch(ge));
  t.row("bltu",   "....... ..... ..... 110 ..... 1100011", kB,      Class::branch,  branch(ltu));
  t.row("bgeu",   "....... ..... ..... 111 ..... 1100011", kB,      Class::branch,  branch(geu));
  t.row("lb",     "....... ..... ..... 000 ..... 0000011", kOffset, Class::load,    kLoads<i8>);
  t.row("lh",     "....... ..... ..... 001 ..... 0000011", kOffset, Class::load,    kLoads<i16>);
  t.row("lw",     "....... ..... ..... 010 ..... 0000011", kOffset, Class::load,    kLoads<i32>);
  t.row("lbu",    "....... ..... ..... 100 ..... 0000011", kOffset, Class::load,    kLoads<u8>);
  t.row("lhu",    "....... ..... ..... 101 ..... 0000011", kOffset, Class::load,    kLoads<u16>);
  t.row("sb",     "....... ..... ..... 000 ..... 0100011", kS,      Class::store,   kStores<u8>);
  t.row("sh",     "....... ..... ..... 001 ..... 0100011", kS,      Class::store,   kStores<u16>);
  t.row("sw",     "....... ..... ..... 010 ..... 0100011", kS,      Class::store,   kStores<u32>);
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
  t.row("fence",  "....... ..... ..... 000 ..... 0001111", kFence,  Class::fence,   does(Action::fence, nothing));
  t.row("ecall",  "0000000 00000 00000 000 00000 1110011", kNone,   Class::system,  does(Action::ecall, ecall));
  t.row("ebreak", "0000000 00001 00000 000 00000 1110011", kNone,   Class::system,  does(Action::ebreak, ebreak));

  t.section({}, 64);
  t.row("lwu",    "....... ..... ..... 110 ..... 0000011", kOffset,    Class::load,    kLoads<u32>);
  t.row("ld",     "....... ..... ..... 011 ..... 0000011", kOffset,    Class::load,    kLoads<i64>);
  t.row("sd",     "....... ..... ..... 011 ..... 0100011", kS,         Class::store,   kStores<u64>);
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
