// Turns drafts into programs that are legal and always end.
#pragma once

#include <memory>

#include "arch/program/program.hpp"
#include "gen/draft.hpp"

namespace rvscout {

struct Binding;

class Generator {
 public:
  static constexpr u64 kLongestProgram = 10'000'000;

  // Both arguments must outlive the generator. Throws InputError if they allow no program.
  Generator(const Profile& profile, const Constraints& constraints);
  Generator(const Generator&) = delete;
  Generator& operator=(const Generator&) = delete;
  ~Generator();

  [[nodiscard]] const Drafter& drafter() const { return drafter_; }
  [[nodiscard]] const Profile& profile() const;

  // The same draft always gives the same program. It is valid until the next call.
  const Program& bind(const Draft& draft);

  // Returns the instruction that each item ran. An entry is empty unless the item can be pinned to
  // that instruction or it is a CSR instruction.
  std::vector<PinnedInstruction> pins_of(const Draft& draft);

  // A program from swarm recipes whose body is `length` instructions, plus the rest of the item,
  // loop or call that holds the last one.
  const Program& generate(Rng rng, u64 length);

 private:
  void begin(const Setting& setting, u64 size);
  void add_packet(const Packet& packet, u64 length);
  void add_item(const Item& item);
  [[nodiscard]] PinnedInstruction last_run(const Item& item, u64 steps_before) const;
  const Program& finish();

  Drafter drafter_;
  std::unique_ptr<Binding> binding_;
  std::span<const PinnedInstruction> pins_;  // The pins of the draft that is being bound.
  std::vector<PinnedInstruction>* ran_ = nullptr;
};

// The constraints under which a program of `length` runs unchanged under Spike and QEMU.
Constraints portable_constraints(u64 length);

}  // namespace rvscout
