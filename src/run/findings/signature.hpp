// What a failure needs in order to happen. Failures of one bug should share it.
#pragma once

#include <functional>
#include <set>

#include "check/checker/failure.hpp"
#include "gen/draft.hpp"

namespace rvscout {

struct Signature {
  std::string symptom;

  // Where one instruction is enough: the ops that go wrong, and any corner value that an operand
  // must have exactly.
  std::set<u16> ops;
  std::array<std::optional<u64>, 2> corners;

  // Otherwise: the kinds of item that the shrunk program could not do without.
  u32 kinds = 0;
  bool interrupt = false;
  // Where the symptom names a CSR, a rule or the register file, it says more than the kinds do.
  bool tells_kinds_apart = false;

  [[nodiscard]] bool is_same_bug(const Signature& other) const;
  // Takes out of a draft what this bug needs.
  void steer(Draft& draft) const;
};

// A program of nothing but this instruction.
Draft lone_draft(const Profile& profile, const Setting& setting, const PinnedInstruction& pin);

// For a failure that `lone_draft` repeats. `fails` runs a variation of it.
Signature lone_signature(const Profile& profile, const Failure& failure,
                         const std::function<bool(const PinnedInstruction&)>& fails);

Signature shrunk_signature(const Failure& failure, const Draft& draft);

}  // namespace rvscout
