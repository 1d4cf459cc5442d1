// Decodes for a hart. The generator, the checker and the hart itself all ask for the same instruction
// in turn, so it remembers the last.
#pragma once

#include "arch/isa/instruction_set.hpp"

namespace rvscout {

class Decoder {
 public:
  explicit Decoder(const InstructionSet& set) : set_(set) {}

  [[gnu::always_inline]] Instruction decode(u32 bits) {
    if (bits == last_bits_) return last_;
    const Instruction instruction = set_.decode(bits);
    last_bits_ = bits;
    last_ = instruction;
    return instruction;
  }

 private:
  const InstructionSet& set_;
  u32 last_bits_ = 0;
  Instruction last_ = set_.decode(0);
};

}  // namespace rvscout
