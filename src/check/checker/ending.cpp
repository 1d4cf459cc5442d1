#include "check/checker/ending.hpp"

#include "arch/iss/lookahead.hpp"

namespace rvscout {
namespace {

constexpr unsigned kA0 = 10;
constexpr unsigned kA7 = 17;
constexpr u64 kExitCall = 93;  // as Linux, newlib and riscv-tests number it
// In instructions: how far we look for the end after another call, and after one of `exit`.
constexpr u64 kLongestHandler = 10'000;
constexpr u64 kLongestExit = 1'000'000;

// Memory that was neither loaded nor written holds zeros.
bool has_handler(const Hart& hart) { return Lookahead(hart).step().bits != 0; }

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
    if (action != Action::wfi && (action != Action::compute || !step.writes.empty())) return false;
  }
  return false;
}

}  // namespace

std::optional<u64> exit_code_of_ecall(const Program& program, const Hart& hart) {
  const Profile& profile = hart.profile();
  const u64 code = hart.reg(kA0);
  if (!profile.machine_mode || !has_handler(hart)) return code;
  if (Lookahead future(hart); comes_to_rest(future)) return code;

  // What lies where `mtvec` points after reset may be a handler, or only the program's start.
  const CsrSpec& vector = *profile.find_csr(csr::mtvec);
  const bool set_handler =
      hart.csrs()[csr::mtvec] != vector.reset || hart.csrs().read(csr::mtvec).unknown != vector.unknown;
  const u64 resumes_at = hart.last().pc + instruction_size(hart.last().bits);
  Lookahead future(hart);
  const std::optional<u64> if_exit = hart.reg(kA7) == kExitCall ? std::optional(code) : std::nullopt;
  bool returned = false;
  const u64 longest = if_exit ? kLongestExit : kLongestHandler;
  for (u64 count = 0; count < longest; ++count) {
    const Step& step = future.step();
    if (step.pc == program.entry && !set_handler) return code;
    // A call of `exit` that returns is often made again, or followed by an instruction that traps.
    if (is_ecall(step)) return step.pc == hart.last().pc && future.hart().reg(kA0) == code ? if_exit : std::nullopt;
    if (returned && step.trap) return if_exit;
    if (!step.trap && step.instruction.op->action == Action::mret) {
      if (Lookahead after(future.hart()); step.next_pc == resumes_at && comes_to_rest(after)) return code;
      returned = true;
    }
    // A target may end by `ecall` the programs whose handlers go on to write `tohost`, as riscv-dv's do.
    if (const auto stored = exit_code_of_stores(program, step); stored && program.tohost != 0) {
      return code != 0 ? code : *stored;
    }
    if (is_dead_end(profile, step)) return if_exit;
  }
  return returned ? std::nullopt : if_exit;
}

}  // namespace rvscout
