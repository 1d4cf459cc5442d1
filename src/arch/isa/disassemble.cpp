#include <fmt/core.h>

#include "arch/isa/assembly.hpp"
#include "arch/isa/csr.hpp"

namespace rvscout {
namespace {

std::string fence_set(u64 bits) {
  std::string text;
  for (unsigned i = 0; i < 4; ++i) {
    if (has_bit(bits, 3 - i)) text += "iorw"[i];
  }
  return text.empty() ? "0" : text;
}

std::string operand_text(const Instruction& instruction, char letter) {
  const i64 imm = instruction.imm;
  switch (letter) {
    case 'd': return std::string(register_name(instruction.rd));
    case 's': return std::string(register_name(instruction.rs1));
    case 't': return std::string(register_name(instruction.rs2));
    case 'i': return std::to_string(imm);
    case 'u': return fmt::format("{:#x}", imm >> 12 & 0xfffff);
    case 'p': return fmt::format(".{:+}", imm);
    case 'c': return csr::name(imm & 0xfff);
    case 'z': return std::to_string(imm >> 12);
    case 'f': return fence_set(imm >> 4) + ", " + fence_set(imm);
    case 'q': return std::array{"", ".rl", ".aq", ".aqrl"}.at(imm);
    default: return {letter};
  }
}

}  // namespace

std::string_view register_name(unsigned reg) {
  static constexpr auto kNames = std::to_array<std::string_view>(
      {"zero", "ra", "sp", "gp", "tp", "t0", "t1", "t2", "s0", "s1", "a0",  "a1",  "a2", "a3", "a4", "a5",
       "a6",   "a7", "s2", "s3", "s4", "s5", "s6", "s7", "s8", "s9", "s10", "s11", "t3", "t4", "t5", "t6"});
  return kNames.at(reg);
}

std::string disassemble(const InstructionSet& set, u32 bits) {
  const Instruction instruction = set.decode(bits);
  if (instruction.op == nullptr) return set.match(bits) != nullptr ? "reserved" : "illegal";
  std::string text = instruction.op->name;
  for (const char letter : instruction.op->syntax) text += operand_text(instruction, letter);
  return text;
}

bool reassembles(const InstructionSet& set, u32 bits) {
  const Instruction instruction = set.decode(bits);
  const Op* op = instruction.op;
  if (op == nullptr || op->cls == Class::custom || instruction.is_hint()) return false;
  if (op->name == "fence" && (instruction.imm >> 4 == 0 || (instruction.imm & 15) == 0)) return false;
  return instruction.encode() == bits;
}

}  // namespace rvscout
