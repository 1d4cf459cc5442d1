// The reference model: one hart that executes one instruction at a time.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "arch/iss/csrs.hpp"
#include "arch/iss/memory.hpp"

namespace rvscout {

// Everything that one instruction did. Values are zero-extended from XLEN.
struct Step {
  u64 pc = 0;
  u64 next_pc = 0;
  Instruction instruction;  // has no op if the fetch faulted or the bits are illegal
  u64 rs1_value = 0;
  u64 rs2_value = 0;
  u64 rd_value = 0;
  u64 unknown = 0;  // bits of rd_value that only the core can tell
  u64 address = 0;  // of a load or store, or the target of a taken branch or jump
  u64 loaded = 0;
  u64 stored = 0;
  u32 bits = 0;
  u8 rd = 0;       // 0 if no register was written
  u8 read = 0;     // bit n: the byte at address + n was read
  u8 written = 0;  // likewise. A store that faults may still have written some.
  bool taken = false;
  bool fetched = false;
  std::optional<Cause> trap;
  Mode mode = Mode::machine;
  Mode data_mode = Mode::machine;  // as MPRV makes it
  bool data_checked = false;       // the access got as far as the PMP
  u8 fetch_rule = 0;               // PmpVerdict::config of the last check of each kind
  u8 data_rule = 0;

  [[nodiscard]] u16 csr() const { return instruction.imm & 0xfff; }
  [[nodiscard]] bool writes_csr() const {
    return instruction.op->action == Action::csr_write || instruction.rs1 != 0 || instruction.imm >> 12 != 0;
  }
};

// What a load gives, from memory or from one of the profile's devices.
u64 read_with_devices(const Profile& profile, Memory& memory, u64 address, unsigned size);

// The architectural state, apart from memory.
struct HartState {
  explicit HartState(const Profile& profile) : csrs_(profile) {}

 protected:
  Csrs csrs_;
  std::array<u64, 32> regs_{};
  u64 pc_ = 0;
  Mode mode_ = Mode::machine;
  std::optional<u64> reservation_;
  bool stepped_ = false;                                  // the single step has been made
  std::optional<std::array<Csrs::Value, 3>> before_nmi_;  // mepc, mcause and mstatus
};

class Hart : public HartState {
 public:
  // Both must outlive the hart.
  Hart(const Profile& profile, Memory& memory);

  // Leaves memory alone. `bus_errors` are the ranges where the bus fails, by kind of access.
  void reset(const std::vector<Region>& bus_errors = {});

  // Executes the next instruction. The result is valid until the next call.
  const Step& step();

  // The bits in memory, whether or not they may be fetched.
  [[nodiscard]] u32 bits_at(u64 address) {
    const auto word = static_cast<u32>(memory_.read(address, 4));
    return word & (0xffff | -(word & word >> 1 & 1));
  }
  // The instruction at the PC. It is decoded once, however often it is asked for.
  [[nodiscard, gnu::always_inline]] Instruction upcoming() {
    const u32 bits = bits_at(pc_);
    return bits == expected_bits_ ? expected_ : expect(bits);
  }
  // Decodes the bits that will most likely run next. A wrong guess costs only time.
  [[gnu::always_inline]] Instruction expect(u32 bits) {
    const Instruction instruction = set_.decode(bits);
    expected_bits_ = bits;
    expected_ = instruction;
    return instruction;
  }

  void restore(const HartState& state);

  // The lines that would interrupt now if they were pending, the halt request and the NMI too.
  [[nodiscard]] u32 enabled_interrupts() const;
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
  friend class Lookahead;

  bool fetch();
  bool fetch_allowed(u64 address);
  void execute();
  void jump(u64 target);
  void access_memory();
  bool check_data(Access access);
  bool check_part(u64 address, unsigned size, Access access);
  [[nodiscard]] bool bus_fails(u64 address, unsigned size, Access access) const;
  [[nodiscard]] Mode data_mode() const;
  void access_csr();
  void execute_system();
  void return_from_trap();
  void finish(u64 result);
  void raise(Cause cause, u64 detail = 0);

  const Profile& profile_;
  const InstructionSet& set_;
  Memory& memory_;
  u64 mask_;
  std::vector<Region> bus_errors_;
  Step step_;
  Step blank_;
  u32 expected_bits_ = 0;
  Instruction expected_ = set_.decode(0);

  // Addresses around the last fetch where fetching is known to succeed, under the same rule.
  Region fetch_window_;
  u8 fetch_window_rule_ = 0;
};

}  // namespace rvscout
