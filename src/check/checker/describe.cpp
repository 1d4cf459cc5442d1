#include "check/checker/describe.hpp"

#include <fmt/core.h>

#include "arch/isa/assembly.hpp"

namespace rvscout {

std::string hex(const Isa& isa, u64 value) { return fmt::format("0x{:0{}x}", value, isa.xlen / 4); }

std::string describe(const InstructionSet& set, u64 pc, u32 bits) {
  return fmt::format("{}  {:>8}  {}", hex(set.isa(), pc), fmt::format("{:0{}x}", bits, 2 * instruction_size(bits)),
                     disassemble(set, bits));
}

std::string describe(const InstructionSet& set, const Step& step) {
  const Isa& isa = set.isa();
  std::string effects;
  for (const RegisterWrite& write : step.writes) {
    effects += fmt::format("  {}={}", register_name(write.index), hex(isa, write.value));
  }
  for (const MemoryAccess& access : step.accesses) {
    if (access.done == 0) continue;
    effects +=
        (access.kind == kRead ? "  read " : "  wrote ") + describe_bytes(isa, access.address, access.data, access.done);
  }
  if (step.trap) effects += fmt::format("  trap: {}", cause_name(*step.trap));
  if (step.mode == Mode::user) effects += "  (user)";
  const std::string head = step.fetched ? describe(set, step.pc, step.bits) : hex(isa, step.pc);
  return effects.empty() ? head : fmt::format("{:<{}}{}", head, 42 + isa.xlen / 4, effects);
}

std::string line_names(LineSet lines) {
  std::string names;
  for (; lines != 0; lines &= lines - 1) names += (names.empty() ? "" : ", ") + interrupt_name(std::countr_zero(lines));
  return names.empty() ? "none" : names;
}

std::string describe_bytes(const Isa& isa, u64 address, u64 data, u8 mask) {
  if (mask == 0) return "nothing";
  const int first = std::countr_zero(mask);
  std::string digits;
  for (int byte = std::bit_width(mask) - 1; byte >= first; --byte) {
    digits += has_bit(mask, byte) ? fmt::format("{:02x}", data >> (8 * byte) & 0xff) : "__";
  }
  return fmt::format("0x{} at {}", digits, hex(isa, address + first));
}

}  // namespace rvscout
