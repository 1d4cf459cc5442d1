// One row of the instruction table. Encoding, decoding, assembly, execution, operand choice and
// coverage bins all derive from it.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "arch/isa/format.hpp"
#include "arch/isa/isa.hpp"

namespace rvscout {

// The opcode and function-code classes that recipes weigh and coverage crosses.
enum class Class : u8 {
  alu,
  alu_imm,
  upper,
  shift,
  mul,
  div,
  bitmanip,
  load,
  store,
  atomic,
  branch,
  jump,
  csr,
  fence,
  system,
  custom
};
constexpr auto kClassNames =
    std::to_array<std::string_view>({"alu", "alu_imm", "upper", "shift", "mul", "div", "bitmanip", "load", "store",
                                     "atomic", "branch", "jump", "csr", "fence", "system", "custom"});
constexpr std::size_t kClassCount = kClassNames.size();

// What kind of thing an op does, for those who plan programs around it or check it. `a` is rs1, and
// `b` is rs2 or the immediate.
enum class Action : u8 {
  compute,  // rd = f(a, b)
  auipc,
  jal,
  jalr,
  branch,  // taken if f(a, b)
  load,
  store,
  load_reserved,
  store_conditional,
  amo,  // memory = f(memory, rs2)
  csr_write,
  csr_set,
  csr_clear,
  fence,
  ecall,
  ebreak,
  mret,
  dret,
  wfi,
  custom,  // rd comes from the core
};

class Execution;

// What an op does at one XLEN.
struct Behaviour {
  void (*execute)(Execution&) = nullptr;
  // The f(a, b) of its Action, if that has one. Values are zero-extended from XLEN.
  u64 (*function)(u64 a, u64 b) = nullptr;
};

struct Meaning {
  Action action = Action::compute;
  Behaviour rv32;
  Behaviour rv64;
  u8 bytes = 0;  // the size of a memory access
};

// Fixed bits, written as in the specification: "0000000 ..... ..... 000 ..... 0110011".
struct Encoding {
  u32 match = 0;
  u32 mask = 0;
  u8 size = 0;  // in bytes

  // Nothing unless the text has 16 or 32 digits and dots.
  static std::optional<Encoding> parse(std::string_view pattern);
  [[nodiscard]] bool matches(u32 bits) const { return (bits & mask) == match; }
};

// InstructionSet gives it the Behaviour of its own XLEN.
struct Op : Encoding, Behaviour, Meaning, Format {
  std::string name;
  Class cls = Class::alu;
  ExtSet needs;
  ExtSet also_in;    // any one of these has it too
  u8 only_xlen = 0;  // 0 for both

  // Set by InstructionSet, for its XLEN and register count.
  u16 id = 0;
  u32 reserved_bits = 0;  // any of these makes the encoding reserved

  [[nodiscard]] bool compressed() const { return size == 2; }
  [[nodiscard]] bool is_atomic() const { return cls == Class::atomic; }
};

// An op with its operands. Absent operands are zero.
struct Instruction {
  const Op* op = nullptr;  // null if the bits are illegal or reserved
  u8 rd = 0;
  u8 rs1 = 0;
  u8 rs2 = 0;
  i64 imm = 0;

  [[nodiscard]] u32 encode() const {
    return op->match | op->rd.insert(rd) | op->rs1.insert(rs1) | op->rs2.insert(rs2) | op->imm.insert(imm);
  }
  // Whether a compressed instruction uses operands that the specification sets aside for hints.
  [[nodiscard]] bool is_hint() const;
  bool operator==(const Instruction&) const = default;
};

constexpr unsigned instruction_size(u32 bits) { return 2 + (bits & bits << 1 & 2); }

}  // namespace rvscout
