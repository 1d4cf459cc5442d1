// The reference model: one hart that executes one instruction at a time. What each instruction does
// is in arch/extensions/.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "arch/iss/decoder.hpp"
#include "arch/iss/memory.hpp"
#include "arch/iss/step.hpp"
#include "arch/iss/translation.hpp"

namespace rvscout {

// What a load gives, from memory or from one of the profile's devices.
inline u64 read_with_devices(const Profile& profile, Memory& memory, u64 address, unsigned size) {
  for (const Device& device : profile.devices) {
    if (!device.region.contains(address)) continue;
    const u64 in_both_words = u64{device.value} << 32 | device.value;
    return std::rotr(in_both_words, 8 * static_cast<int>(address % 4)) & low_mask(8 * size);
  }
  return memory.read(address, size);
}

// The architectural state, apart from memory.
struct HartState {
  explicit HartState(const Profile& profile) : csrs_(profile) {}

 protected:
  // What the return from an NMI puts back.
  struct BeforeNmi {
    Csrs::Value mepc;
    Csrs::Value mcause;
    Csrs::Value mstatus;
  };

  Csrs csrs_;
  std::array<u64, 32> regs_{};
  u64 pc_ = 0;
  Mode mode_ = Mode::machine;
  std::optional<u64> reservation_;
  bool stepped_ = false;  // the single step has been made
  std::optional<BeforeNmi> before_nmi_;
};

class Hart : public HartState {
 public:
  // Both must outlive the hart.
  Hart(const Profile& profile, Memory& memory);

  // Leaves memory alone. `bus_errors` are the ranges where the bus fails, by kind of access.
  void reset(const std::vector<Region>& bus_errors = {});
  void restore(const HartState& state);

  // Executes the next instruction. The result is valid until the next call.
  const Step& step();

  // The bits in memory, whether or not they may be fetched.
  [[nodiscard]] u32 bits_at(u64 address) {
    const auto word = static_cast<u32>(memory_.read(address, 4));
    return word & low_mask(8 * instruction_size(word));
  }
  // The instruction at the PC.
  [[nodiscard, gnu::always_inline]] Instruction upcoming() { return decoder_.decode(bits_at(pc_)); }
  // Decodes the bits that will most likely run next. A wrong guess costs only time.
  [[gnu::always_inline]] Instruction expect(u32 bits) { return decoder_.decode(bits); }

  // The lines that would interrupt now if they were pending, the halt request and the NMI too.
  [[nodiscard]] LineSet enabled_interrupts() const;
  // Where a line leads.
  [[nodiscard]] u64 destination(unsigned line) const;
  void take_interrupt(unsigned line);
  // Why the hart must enter debug mode before its next instruction, if it must.
  [[nodiscard]] std::optional<HaltCause> halt_due() const {
    if (csrs_.triggers_at(pc_)) return HaltCause::trigger;
    return stepped_ ? std::optional(HaltCause::step) : std::nullopt;
  }

  // The next store-conditional fails, as a core may always choose.
  void drop_reservation() { reservation_.reset(); }
  void set_reg(unsigned reg, u64 value) { regs_[reg] = reg != 0 ? value : 0; }

  [[nodiscard]] const Profile& profile() const { return profile_; }
  [[nodiscard]] u64 pc() const { return pc_; }
  [[nodiscard]] Mode mode() const { return mode_; }
  [[nodiscard]] u64 reg(unsigned reg) const { return regs_[reg]; }
  [[nodiscard]] const Csrs& csrs() const { return csrs_; }
  [[nodiscard]] Csrs& csrs() { return csrs_; }
  [[nodiscard]] const Step& last() const { return step_; }

 private:
  friend class Execution;
  friend class Lookahead;

  struct Overwritten {
    u64 address = 0;
    unsigned size = 0;
    u64 value = 0;
  };

  std::optional<u32> fetch();
  std::optional<u32> fetch_in_halves();
  void execute(u32 bits);
  void raise(Cause cause, u64 value = 0);
  void return_from_trap(Mode from);
  [[nodiscard]] Trap trap_of_line(unsigned line) const;

  const Profile& profile_;
  Memory& memory_;
  u64 mask_;
  Decoder decoder_;
  Translation translation_;
  Step step_;
  std::vector<Overwritten>* journal_ = nullptr;  // if set, it gets what each store replaces
};

}  // namespace rvscout
