#include "check/ending.hpp"

#include <algorithm>

#include "iss/lookahead.hpp"

namespace rvscout {
namespace {

constexpr unsigned kA0 = 10;
constexpr unsigned kA7 = 17;
constexpr u64 kExitCall = 93;  // as Linux, newlib and riscv-tests number it
constexpr u64 kLongestHandler = 10'000;

bool holds(const Program& program, u64 address) {
  return std::ranges::any_of(program.spans, [&](const Span& span) { return address - span.address < span.size; });
}

// Whether the hart only waits from here on, in a loop of nothing but `nop` and `wfi`.
bool comes_to_rest(Lookahead& future) {
  constexpr u64 kLongestLoop = 8;
  std::optional<u64> start;
  for (u64 count = 0; count < kLongestLoop; ++count) {
    const Step& step = future.step();
    if (!start) start = step.pc;
    if (step.trap) return false;
    const Action action = step.instruction.op->action;
    if (action == Action::jal) return *start <= step.next_pc && step.next_pc <= step.pc;
    if (action != Action::wfi && (action != Action::compute || step.rd != 0)) return false;
  }
  return false;
}

}  // namespace

std::optional<u64> exit_code_of_ecall(const Program& program, const Hart& hart) {
  const Profile& profile = hart.profile();
  const u64 code = hart.reg(kA0);
  if (!profile.machine_mode || !holds(program, hart.pc())) return code;
  if (Lookahead future(hart); comes_to_rest(future)) return code;

  // What lies where `mtvec` points after reset may be a handler, or only the program's start.
  const CsrSpec& vector = *profile.find_csr(csr::mtvec);
  const bool set_handler =
      hart.csrs()[csr::mtvec] != vector.reset || hart.csrs().read(csr::mtvec).unknown != vector.unknown;
  const u64 resumes_at = hart.last().pc + instruction_size(hart.last().bits);
  Lookahead future(hart);
  for (u64 count = 0; count < kLongestHandler; ++count) {
    const Step& step = future.step();
    if (step.pc == program.entry && !set_handler) return code;
    if (is_ecall(step)) return std::nullopt;
    if (!step.trap && step.instruction.op->action == Action::mret) {
      return step.next_pc == resumes_at && comes_to_rest(future) ? std::optional(code) : std::nullopt;
    }
    // A target may end by `ecall` the programs whose handlers go on to write `tohost`, as riscv-dv's do.
    if (program.tohost != 0 && step.written != 0 && step.address == program.tohost) {
      if (const auto stored = exit_code_of(program, step.stored)) return code != 0 ? code : *stored;
    }
    if (is_dead_end(profile, step)) break;
  }
  return hart.reg(kA7) == kExitCall ? std::optional(code) : std::nullopt;
}

}  // namespace rvscout
