// What a hart would do next, without its doing so.
#pragma once

#include "arch/iss/hart.hpp"

namespace rvscout {

// Runs a copy of the hart on the hart's own memory, and puts that memory back at its end.
class Lookahead {
 public:
  explicit Lookahead(const Hart& hart) : hart_(hart) { hart_.journal_ = &overwritten_; }
  Lookahead(const Lookahead&) = delete;
  Lookahead& operator=(const Lookahead&) = delete;
  ~Lookahead() {
    for (auto each = overwritten_.rbegin(); each != overwritten_.rend(); ++each) {
      hart_.memory_.write(each->address, each->size, each->value);
    }
  }

  [[nodiscard]] const Hart& hart() const { return hart_; }

  const Step& step() { return hart_.step(); }

 private:
  Hart hart_;
  std::vector<Hart::Overwritten> overwritten_;
};

}  // namespace rvscout
