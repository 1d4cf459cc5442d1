// The instructions behind `li`.
#pragma once

#include "arch/isa/instruction_set.hpp"

namespace rvscout {

class ConstantLoader {
 public:
  explicit ConstantLoader(const InstructionSet& set)
      : lui_(set.find("lui")),
        addi_(set.find("addi")),
        add_low_(set.find(set.isa().xlen == 32 ? "addi" : "addiw")),
        slli_(set.find("slli")),
        xlen_(set.isa().xlen) {}

  // The most bytes that one constant takes.
  [[nodiscard]] unsigned longest() const { return xlen_ == 32 ? 8 : 32; }

  // Passes `emit` the instructions that put `value` in `rd`. They use no other register.
  template <class Emit>
  void load(u8 rd, u64 value, Emit&& emit) const {
    const i64 wanted = sign_extend(value, xlen_);
    const i64 low = sign_extend(value, 12);
    const u64 rest = value - low;
    if (wanted == low) {
      emit(Instruction{addi_, rd, 0, 0, low});
    } else if (wanted == sign_extend(value, 32)) {
      emit(Instruction{lui_, rd, 0, 0, sign_extend(rest, 32)});
      if (low != 0) emit(Instruction{add_low_, rd, rd, 0, low});
    } else {
      const int shift = std::countr_zero(rest);
      load(rd, static_cast<i64>(rest) >> shift, emit);
      emit(Instruction{slli_, rd, rd, 0, shift});
      if (low != 0) emit(Instruction{addi_, rd, rd, 0, low});
    }
  }

 private:
  const Op* lui_;
  const Op* addi_;
  const Op* add_low_;
  const Op* slli_;
  unsigned xlen_;
};

}  // namespace rvscout
