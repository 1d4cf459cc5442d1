// All that an instruction can see and do. Each op's meaning in arch/extensions/ is written in these terms.
#pragma once

#include <utility>

#include "arch/iss/hart.hpp"

namespace rvscout {

// It lasts for one instruction. A member that may trap raises the exception itself, and then returns
// false or nothing. The instruction must do no more after that.
class Execution {
 public:
  explicit Execution(Hart& hart) : hart_(hart), step_(hart.step_) {}

  [[nodiscard]] const Profile& profile() const { return hart_.profile_; }
  [[nodiscard]] const Step& step() const { return step_; }
  [[nodiscard]] Mode mode() const { return step_.mode; }
  [[nodiscard]] u64 pc() const { return step_.pc; }
  [[nodiscard]] u64 next_pc() const { return step_.next_pc; }
  // An operand that the instruction lacks is zero.
  [[nodiscard]] u64 rs1() const { return step_.rs1_value; }
  [[nodiscard]] u64 rs2() const { return step_.rs2_value; }
  [[nodiscard]] u64 imm() const { return step_.instruction.imm; }
  [[nodiscard]] u64 reg(u8 index) const { return hart_.regs_[index]; }
  [[nodiscard]] Csrs& csrs() { return hart_.csrs_; }
  [[nodiscard]] std::optional<u64>& reservation() { return hart_.reservation_; }

  // `unknown` has the bits of the value that only the core can tell.
  void write_register(u8 index, u64 value, u64 unknown = 0) {
    if (index == 0) return;
    hart_.regs_[index] = value & hart_.mask_;
    step_.writes.add({RegisterFile::integer, index, value & hart_.mask_, unknown & hart_.mask_});
  }
  void write_rd(u64 value, u64 unknown = 0) { write_register(step_.instruction.rd, value, unknown); }

  // Each of these takes a virtual address, and a size in bytes.
  std::optional<u64> load(u64 address, u8 size);
  bool store(u64 address, u8 size, u64 value);
  // Raises what a store would, but writes nothing.
  bool probe_store(u64 address, u8 size);
  // Stores operation(what is there, operand). Returns what was there.
  std::optional<u64> modify(u64 address, u8 size, u64 (*operation)(u64, u64), u64 operand);

  bool jump(u64 target);
  void raise(Cause cause, u64 value = 0) { hart_.raise(cause, value); }
  void raise_illegal() { raise(Cause::illegal_instruction, step_.bits); }
  void return_from_trap(Mode from) { hart_.return_from_trap(from); }
  void leave_debug_mode();

  // Decides whether minstret counts this instruction. Only the first call has an effect, and the hart
  // makes one after every instruction.
  void settle_count(bool counts) {
    if (!std::exchange(count_is_settled_, true) && counts) hart_.csrs_.retire();
  }

 private:
  MemoryAccess& begin_access(Access kind, u64 address, u8 size, u64 data);
  bool is_allowed(MemoryAccess& access);
  std::optional<unsigned> size_of_first_part(const MemoryAccess& access);
  [[nodiscard]] Mode data_mode() const;
  void read(MemoryAccess& access);
  void write(MemoryAccess& access, u64 physical, unsigned offset, unsigned size);

  Hart& hart_;
  Step& step_;
  bool count_is_settled_ = false;
};

}  // namespace rvscout
