// What a hart would do next, without its doing so.
#pragma once

#include "arch/iss/hart.hpp"

namespace rvscout {

// Runs a copy of the hart on the hart's own memory, and puts that memory back at its end.
class Lookahead {
 public:
  explicit Lookahead(const Hart& hart) : hart_(hart) {}
  Lookahead(const Lookahead&) = delete;
  Lookahead& operator=(const Lookahead&) = delete;
  ~Lookahead() {
    for (auto each = overwritten_.rbegin(); each != overwritten_.rend(); ++each) {
      hart_.memory_.write(each->address, each->size, each->value);
    }
  }

  [[nodiscard]] const Hart& hart() const { return hart_; }

  const Step& step() {
    const Instruction next = hart_.upcoming();
    if (next.op != nullptr && next.op->bytes != 0) {
      const u64 address = (hart_.reg(next.rs1) + (next.op->is_atomic() ? 0 : next.imm)) & hart_.mask_;
      overwritten_.push_back({address, next.op->bytes, hart_.memory_.read(address, next.op->bytes)});
    }
    return hart_.step();
  }

 private:
  struct Bytes {
    u64 address = 0;
    unsigned size = 0;
    u64 value = 0;
  };

  Hart hart_;
  std::vector<Bytes> overwritten_;
};

}  // namespace rvscout
