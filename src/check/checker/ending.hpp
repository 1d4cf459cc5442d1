// How a program ends, or shows that it never will.
#pragma once

#include "arch/iss/hart.hpp"
#include "arch/program/program.hpp"

namespace rvscout {

// If storing this to `tohost` ends the program: 0 for a pass, or else the code of its failure.
inline std::optional<u64> exit_code_of(const Program& program, u64 stored) {
  if (program.ending == Ending::signature) {
    return stored == 0x001 || stored == 0x101 ? std::optional(stored >> 8) : std::nullopt;
  }
  return stored == 0 ? std::nullopt : std::optional(stored % 2 != 0 ? stored >> 1 : stored);
}

// The code with which a step's stores end the program, if they do.
inline std::optional<u64> exit_code_of_stores(const Program& program, const Step& step) {
  for (const MemoryAccess& access : step.accesses) {
    if (access.writes() && access.physical == program.tohost) return exit_code_of(program, access.data);
  }
  return std::nullopt;
}

inline bool is_ecall(const Step& step) {
  return step.instruction.op != nullptr && step.instruction.op->action == Action::ecall;
}

// The code of an `ecall` that the hart has just made, in a program that ends by one. It does not end
// the program if the program's own handler takes it and goes on. docs/targets.md gives the rule.
std::optional<u64> exit_code_of_ecall(const Program& program, const Hart& hart);

// The code with which the step that the hart has just made ends the program, if it does.
inline std::optional<u64> exit_code(const Program& program, const Hart& hart) {
  const Step& step = hart.last();
  if (program.ending == Ending::ecall) return is_ecall(step) ? exit_code_of_ecall(program, hart) : std::nullopt;
  return exit_code_of_stores(program, step);
}

// Whether only an interrupt could lead anywhere from here.
inline bool is_dead_end(const Profile& profile, const Step& step) {
  if (step.trap) return !profile.machine_mode || (step.next_pc == step.pc && step.mode == Mode::machine);
  return step.taken && step.next_pc == step.pc && (step.writes.empty() || step.rd().index != step.instruction.rs1);
}

}  // namespace rvscout
