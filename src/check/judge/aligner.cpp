#include "check/judge/aligner.hpp"

#include <algorithm>

namespace rvscout {

bool Aligner::release(Checker& checker, Retirement& retirement) {
  if (waiting_.size() <= kLag) return false;
  const WaitingPc& oldest = waiting_.front();
  const Instruction instruction = checker.instruction_at(oldest.executed.pc);
  const auto write = std::ranges::find(writes_, instruction.rd, &WaitingWrite::reg);
  const bool is_load = instruction.rd != 0 && instruction.op->bytes != 0;
  if (is_load && write == writes_.end() && waiting_.size() <= kLongestLag) return false;

  static_cast<Moment&>(retirement) = oldest.executed.when;
  retirement.has = Visibility::kSignalFields;
  retirement.pc = oldest.executed.pc;
  retirement.enters_handler = oldest.enters_handler ? 1 : 0;
  retirement.writes.clear();
  if (write != writes_.end()) retirement.writes.add({.index = write->reg, .value = write->value});
  waiting_.pop_front();
  return true;
}

void Aligner::use_up_write(const Retirement& retirement) {
  const auto write = std::ranges::find(writes_, retirement.writes.front().index, &WaitingWrite::reg);
  if (write != writes_.end()) writes_.erase(write);
}

std::optional<RegisterWrite> Aligner::stray_write() const {
  if (writes_.empty() || writes_.front().count + kLag + waiting_.size() >= count_) return std::nullopt;
  return RegisterWrite{.index = writes_.front().reg, .value = writes_.front().value};
}

}  // namespace rvscout
