// The CSRs of one hart. Bits that the specification leaves open are tracked as unknown until
// software writes them or the core shows them.
#pragma once

#include <vector>

#include "arch/isa/traps.hpp"
#include "arch/iss/pmp.hpp"
#include "arch/profile/profile.hpp"

namespace rvscout {

class Csrs {
 public:
  struct Value {
    u64 bits = 0;
    u64 unknown = 0;
  };

  explicit Csrs(const Profile& profile);
  void reset();

  // Whether an instruction in `mode` may make the access.
  [[nodiscard]] bool permits(u16 number, bool write, Mode mode) const;

  // An absent CSR reads as zero.
  [[nodiscard]] Value read(u16 number) const;
  [[nodiscard]] u64 operator[](u16 number) const { return read(number).bits; }

  // Writes the bits of `value` that are in `selected`, as far as the CSR accepts them.
  void write(u16 number, u64 value, u64 selected = ~u64{0});

  // The write of a CSR instruction.
  void modify(u16 number, Action action, u64 operand);

  // Takes the unknown bits from what the core read, unless no core may hold them.
  void adopt(u16 number, u64 value);

  // Leaves these bits for the core to choose.
  void leave_open(u16 number, u64 bits);

  // Where a trap leads. Without an argument, where an exception does.
  [[nodiscard]] u64 handler_address(const Trap& trap = {}) const;
  // Updates the CSRs for a trap at `pc` in mode `from`. Returns the mode that takes it.
  Mode enter_trap(const Trap& trap, u64 pc, Mode from);
  // Updates mstatus for the xRET of that mode. Returns the new mode.
  Mode leave_trap(Mode from);

  // Debug mode, which also opens its own CSRs and the trigger's.
  [[nodiscard]] bool halted() const { return halted_; }
  void halt(u64 pc, Mode mode, HaltCause cause);
  void set_halt_cause(HaltCause cause);
  Mode resume();
  [[nodiscard]] bool stepping() const { return stepping_ && !halted_; }
  [[nodiscard]] bool triggers_at(u64 pc) const { return pc == trigger_ && !halted_; }

  // Counts one instruction in minstret.
  void retire() { instret_.bits += counting_; }

  [[nodiscard]] u64 status() const { return status_; }
  [[nodiscard]] u8 pmp_config(unsigned entry) const;
  [[nodiscard]] const std::vector<PmpRule>& pmp_rules() const { return pmp_rules_; }
  // Rises whenever those may have changed.
  [[nodiscard]] u64 pmp_changes() const { return pmp_changes_; }

  // The pmpcfg register that holds an entry, and the entry's place in it.
  [[nodiscard]] u16 pmp_config_number(unsigned entry) const { return csr::pmpcfg0 + (entry - entry % word_) / 4; }
  [[nodiscard]] unsigned pmp_config_shift(unsigned entry) const { return 8 * (entry % word_); }

 private:
  static constexpr bool is_instret(u16 number) { return csr::is_counter(number) && number % 32 == 2; }
  [[nodiscard]] Value stored(u16 number) const;
  void store(u16 number, Value value);
  [[nodiscard]] u64 unlocked_bits(u16 number) const;
  [[nodiscard]] u64 legal_pmp_configs(u64 value) const;
  [[nodiscard]] u64 read_pmp_address(unsigned entry, u64 stored) const;
  void rebuild_pmp();

  const Profile* profile_;
  unsigned word_;  // bytes in a register
  std::vector<Value> values_;
  Value instret_;  // all 64 bits, behind up to four CSRs
  u64 counting_ = 1;
  u64 status_ = 0;
  bool halted_ = false;
  bool stepping_ = false;
  std::optional<u64> trigger_;
  std::vector<PmpRule> pmp_rules_;
  u64 pmp_changes_ = 0;
};

}  // namespace rvscout
