// What a core implements, and which of the specification's legal choices it made.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <vector>

#include "arch/isa/csr.hpp"
#include "arch/isa/instruction_set.hpp"
#include "arch/profile/waiver.hpp"
#include "base/region.hpp"

namespace rvscout {

// What a misaligned load or store does.
enum class Misaligned : u8 {
  unknown,     // never generated
  trap,        //
  whole,       // executes, or faults as one access
  split,       // executes as two aligned parts; a fault in the first cancels the second
  split_both,  // executes as two aligned parts; each goes ahead whatever happens to the other
};

// How far generated programs go with a CSR.
enum class CsrUse : u8 { none, read, write };

struct CsrSpec {
  u16 number = 0;
  u64 writable = 0;
  u64 reset = 0;
  u64 unknown = 0;         // bits that reset leaves open: taken from the core when first read
  bool from_core = false;  // depends on timing: taken from the core at every read
  CsrUse use = CsrUse::write;
};

// Whether `mtval` reports each kind of exception. If not, it is written with zero.
struct MtvalPolicy {
  bool illegal = true;     // the instruction's bits
  bool breakpoint = true;  // the PC
  bool misaligned = true;  // the address
  bool fault = true;       // the address
};

// Where the core goes in debug mode.
struct DebugOptions {
  u64 halt_address = 0;
  u64 exception_address = 0;
  bool trigger = false;  // one that halts at an instruction's address, and that only debug mode can set
};

// Memory-mapped registers. They ignore writes, and every word reads as `value`.
struct Device {
  Region region;
  u32 value = 0;
};

// The choices that the default CSRs follow from.
struct CoreOptions {
  Isa isa;
  std::vector<Op> custom_ops;
  u64 reset_address = 0x80000000;
  bool machine_mode = false;  // has mtvec and the rest, and so takes traps
  bool user_mode = false;

  bool illegal_traps = true;    // illegal instructions and CSR accesses
  bool reserved_traps = false;  // a known op with operands that the specification reserves
  bool misaligned_jumps_trap = true;
  std::vector<Encoding> avoided;  // never offered as illegal, such as draft extensions
  Misaligned misaligned = Misaligned::unknown;
  MtvalPolicy mtval;
  bool wfi = true;

  unsigned pmp_entries = 0;
  unsigned pmp_grain = 4;              // in bytes
  bool pmp_clears_write_only = false;  // the reserved W-without-R reads back with neither

  std::vector<u8> interrupts;     // lines, highest priority first
  unsigned interrupt_bound = 16;  // retirements that a pending, enabled interrupt may wait
  u8 bus_errors = 0;              // the kinds of Access for which a bus error traps
  unsigned error_granule = 4;     // bytes that one bus error spoils, such as a cache line
  unsigned hpm_counters = 0;      // implemented, from mhpmcounter3 up
  std::optional<DebugOptions> debug;
  // The code of a non-maskable interrupt that is vectored like the others, and whose `mret`
  // restores mepc, mcause, MPIE and MPP.
  std::optional<u8> nmi_cause;
  std::vector<Device> devices;
  std::vector<Waiver> waivers;
};

class Profile : public CoreOptions {
 public:
  // Starts with the CSRs that the privileged specification gives such a core.
  explicit Profile(CoreOptions options);

  // The behaviour that every core with at least this ISA shares.
  static Profile portable(const Isa& isa);

  [[nodiscard]] const InstructionSet& set() const { return *set_; }
  [[nodiscard]] u32 interrupt_mask() const { return interrupt_mask_; }
  [[nodiscard]] bool traps_illegal() const { return machine_mode && illegal_traps; }
  // Whether generated programs may make misaligned loads and stores.
  [[nodiscard]] bool tests_misaligned() const {
    return misaligned != Misaligned::unknown && (machine_mode || misaligned != Misaligned::trap);
  }
  [[nodiscard]] bool tests_misaligned_jumps() const {
    return machine_mode && misaligned_jumps_trap && isa.alignment() == 4;
  }
  // Whether generated programs may use this op at all.
  [[nodiscard]] bool can_run(const Op& op) const;

  // Whether the core may leave another value in the instruction's rd than the model does.
  [[nodiscard]] bool result_is_open(u32 bits) const;
  // Whether a waiver says that the core may trap differently on the instruction.
  [[nodiscard]] bool is_avoided(u32 bits) const;

  [[nodiscard]] const std::vector<CsrSpec>& csrs() const { return csrs_; }
  // The place in csrs(), or kAbsent.
  [[nodiscard]] u16 csr_index(u16 number) const { return csr_index_[number]; }
  [[nodiscard]] const CsrSpec* find_csr(u16 number) const {
    return csr_index(number) == kAbsent ? nullptr : &csrs_[csr_index(number)];
  }
  void put_csr(const CsrSpec& spec);
  void remove_csr(u16 number);

  static constexpr u16 kAbsent = 0xffff;

 private:
  void add_machine_csrs();
  void add_counters();
  void add_pmp_csrs();
  void add_debug_csrs();

  std::shared_ptr<const InstructionSet> set_;
  u32 interrupt_mask_ = 0;
  std::vector<CsrSpec> csrs_;
  std::array<u16, csr::kCount> csr_index_{};
};

}  // namespace rvscout
