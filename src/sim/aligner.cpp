#include "sim/aligner.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "arch/isa/assembly.hpp"

namespace rvscout {

void Aligner::execute(u64 pc, const Retirement& now, Referee& referee) {
  Retirement& newest = waiting_.emplace_back(now);
  newest[Field::pc_rdata] = pc;
  newest[Field::intr] = std::exchange(interrupted_, false) ? 1 : 0;
  ++count_;
  while (waiting_.size() > kLag && !awaits_write(referee.checker())) release(now, referee);
}

bool Aligner::awaits_write(Checker& checker) const {
  const Instruction oldest = checker.instruction_at(waiting_.front()[Field::pc_rdata]);
  return oldest.rd != 0 && oldest.op->bytes != 0 && waiting_.size() <= kLongestLag &&
         std::ranges::count(writes_, oldest.rd, &RegisterWrite::reg) == 0;
}

void Aligner::release(const Retirement& now, Referee& referee) {
  Checker& checker = referee.checker();
  Retirement oldest = waiting_.front();
  waiting_.pop_front();
  const u64 pc = oldest[Field::pc_rdata];
  const Hart& hart = checker.hart();
  const bool at_handler = pc == hart.csrs().handler_address(0, false) && oldest[Field::intr] == 0;
  if (pc != hart.pc() && at_handler && !hart.halt_due()) {
    referee.advance(now);
    checker.require_trap();
  }

  const u64 rd = checker.instruction_at(pc).rd;
  const auto write = std::ranges::find(writes_, rd, &RegisterWrite::reg);
  oldest[Field::rd_addr] = write != writes_.end() ? rd : 0;
  oldest[Field::rd_wdata] = write != writes_.end() ? write->value : 0;
  referee.retire(oldest);
  if (write != writes_.end() && checker.step().rd != 0) writes_.erase(write);
  if (!writes_.empty() && writes_.front().count + kLag + waiting_.size() < count_ && !checker.ended()) {
    checker.fail(
        Failure::Kind::mismatch, "register write with no instruction",
        fmt::format("The core wrote {:#x} to {}.\n", writes_.front().value, register_name(writes_.front().reg)),
        oldest.cycle);
  }
}

}  // namespace rvscout
