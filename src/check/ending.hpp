// How a program ends, or shows that it never will.
#pragma once

#include "iss/hart.hpp"
#include "program/program.hpp"

namespace rvscout {

// What the step stored to `tohost`, if anything: 1 for a pass, or 2n + 1 if test n failed.
inline std::optional<u64> exit_code(const Program& program, const Step& step) {
  if (step.written == 0 || step.address != program.tohost || step.stored == 0) return std::nullopt;
  return step.stored;
}

// Whether only an interrupt could lead anywhere from here.
inline bool is_dead_end(const Profile& profile, const Step& step) {
  if (step.trap) return !profile.machine_mode || (step.next_pc == step.pc && step.mode == Mode::machine);
  return step.taken && step.next_pc == step.pc && (step.rd == 0 || step.rd != step.instruction.rs1);
}

}  // namespace rvscout
