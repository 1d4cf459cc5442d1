// A short routine of 32-bit instructions whose branches and jumps name labels instead of offsets.
#pragma once

#include <optional>
#include <stdexcept>
#include <vector>

#include "arch/isa/op.hpp"

namespace rvscout {

class LabelledCode {
 public:
  static constexpr i64 kInstructionBytes = 4;
  enum class Label : u32 {};

  // Makes a label, which instructions may name before it is defined.
  Label label() {
    places_.emplace_back();
    return static_cast<Label>(places_.size() - 1);
  }
  // Makes the label stand for the next instruction that is added.
  void define(Label label) { places_[index_of(label)] = std::ssize(code_); }

  void add(const Instruction& instruction) { code_.push_back(instruction); }
  // Adds a branch or a jump, whose offset will be the distance to `target`.
  void add(const Instruction& instruction, Label target) {
    uses_.push_back({std::ssize(code_), target});
    add(instruction);
  }
  // Leaves room for one instruction. It appears in the result with a null op.
  void skip() { code_.emplace_back(); }

  // Returns the instructions with their offsets filled in. Throws std::logic_error if one of them
  // names a label that was never defined.
  [[nodiscard]] std::vector<Instruction> resolved() const {
    std::vector<Instruction> code = code_;
    for (const Use& use : uses_) {
      const std::optional<i64> place = places_[index_of(use.target)];
      if (!place) throw std::logic_error("a branch names a label that was never defined");
      code[use.place].imm = kInstructionBytes * (*place - use.place);
    }
    return code;
  }

 private:
  struct Use {
    i64 place = 0;
    Label target{};
  };

  std::vector<Instruction> code_;
  std::vector<std::optional<i64>> places_;  // Each label's place, counted in instructions.
  std::vector<Use> uses_;
};

}  // namespace rvscout
