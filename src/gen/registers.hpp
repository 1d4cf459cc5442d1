// Chooses an item's registers, and gives them values. A register is loaded when it is first
// needed, so a program carries only the set-up that it uses. One whose value came from the core
// is never read, and so cannot steer the program.
#pragma once

#include "gen/draft.hpp"
#include "gen/emitter.hpp"

namespace rvscout {

// This stands for a register when an item finds none that its op can name. The item is dropped.
constexpr u8 kNoRegister = 0xff;

class Registers {
 public:
  explicit Registers(Emitter& emitter) : emitter_(emitter) {}

  // `signature` collects every result of a self-checking program. It is 0 for other programs.
  void begin(u32 usable, u8 signature);

  // What an item has chosen stays as it is until the item ends.
  void end_item() { set_held(0); }
  void hold(u8 reg) { set_held(held_ | 1U << reg); }
  void release(u8 reg) { set_held(held_ & ~(1U << reg)); }
  // A loop's counter or a call's link stays as it is across items.
  void lock(u8 reg) { locked_ |= 1U << reg; }
  void unlock(u8 reg) { locked_ &= ~(1U << reg); }

  [[nodiscard]] u32 readable() const { return emitter_.known & (usable_ | 1); }
  [[nodiscard]] u32 writable() const { return usable_ & ~locked_; }
  [[nodiscard]] u32 spare() const { return writable() & ~held_; }
  [[nodiscard]] u64 value(u8 reg) const { return emitter_.hart.reg(reg); }

  // Holds a spare register among `allowed`, ready to be overwritten. May give kNoRegister.
  u8 take(u32 allowed, Rng& rng);
  // Takes a spare register among `allowed` and loads it with a value. May give kNoRegister.
  u8 load(u32 allowed, u64 value, Rng& rng);

  // Fills in rs1 and rs2 as the item asks, where the op has them. Returns false if it cannot.
  bool choose_sources(Instruction& instruction, const Item& item, Rng& rng);
  // `other` is the register that the choice `same` means.
  u8 source(u32 allowed, OperandDraft draft, u8 other, Rng& rng);
  // Fills in rd. It may emit an instruction. Returns false if it cannot.
  bool choose_destination(Instruction& instruction, OperandDraft draft, Rng& rng);

  // Notes that `reg` holds a result that a self-checking program must not lose.
  void note_result(u8 reg) { unfolded_ |= signature_ != 0 ? 1U << reg & usable_ : 0; }
  void prepare_to_overwrite(u8 reg) {
    if (has_bit(unfolded_, reg)) fold(reg);
  }
  void fold_all();

 private:
  void set_held(u32 held) {
    held_ = held;
    emitter_.scratch = spare();
  }
  void fold(u8 reg);

  Emitter& emitter_;
  u32 usable_ = 0;
  u32 locked_ = 0;
  u32 held_ = 0;
  u32 unfolded_ = 0;
  u8 signature_ = 0;
};

}  // namespace rvscout
