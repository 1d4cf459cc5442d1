#include "check/trace/idle_tail.hpp"

namespace rvscout {
namespace {

// A program for RV32 may end by storing its result to `tohost`, and then zero to the upper half.
bool clears_upper_half(const Record& last, const Record& next, const InstructionSet& set) {
  const Instruction low = set.decode(last[Field::insn]);
  const Instruction high = set.decode(next[Field::insn]);
  return low.op != nullptr && low.op->action == Action::store && high.op == low.op && high.rs1 == low.rs1 &&
         low.rs2 != 0 && high.rs2 == 0 && high.imm == low.imm + 4;
}

bool jumps_to_itself(const Record& record, const InstructionSet& set) {
  const Instruction instruction = set.decode(record[Field::insn]);
  return instruction.op != nullptr && instruction.op->action == Action::jal && instruction.imm == 0;
}

// The length of the loop that the last record is in, by the nearest other with its PC; 0 if none.
u64 find_period(Cursor& cursor) {
  const u64 pc = cursor.behind(1)->pc();
  for (u64 period = 1; period <= Cursor::kBehind; ++period) {
    const Record* later = cursor.ahead(period - 1);
    const Record* other = later != nullptr ? later : cursor.behind(period + 1);
    if (other != nullptr && other->pc() == pc) return period;
  }
  return 0;
}

}  // namespace

bool skip_idle_tail(Cursor& cursor, const InstructionSet& set) {
  if (cursor.behind(1) == nullptr) return false;
  if (clears_upper_half(*cursor.behind(1), *cursor.ahead(), set)) cursor.advance();
  if (cursor.ahead() != nullptr && jumps_to_itself(*cursor.ahead(), set)) cursor.advance();
  if (cursor.ahead() == nullptr) return true;
  const u64 period = find_period(cursor);
  if (period == 0) return false;
  // If the loop closes ahead, this may be its first round, which has nothing to repeat.
  if (cursor.ahead(period - 1) != nullptr) {
    for (u64 i = 1; i < period; ++i) cursor.advance();
  }
  for (; cursor.ahead() != nullptr; cursor.advance()) {
    if (cursor.ahead()->unknown || difference(*cursor.behind(period), *cursor.ahead(), set)) return false;
  }
  return true;
}

}  // namespace rvscout
