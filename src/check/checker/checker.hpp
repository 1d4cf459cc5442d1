// Holds a core against the reference model, in lock step. The judge tells it what the core retires,
// what the core writes on the bus, and what the interrupt lines do.
#pragma once

#include <optional>

#include "arch/iss/hart.hpp"
#include "arch/program/program.hpp"
#include "check/checker/failure.hpp"
#include "check/checker/retirement.hpp"
#include "check/checker/store_matcher.hpp"
#include "check/checker/timing.hpp"

namespace rvscout {

// An interrupt, or an entry to debug mode, that the core took just before a retirement.
struct Interruption {
  LineSet lines = 0;  // more than one if only `mcause` will tell
  Mode mode = Mode::machine;
  std::optional<HaltCause> halt;
  const Op* displaced = nullptr;  // the instruction that would have run; null if it is illegal
};

// What was taken from the core, because nothing predicts it.
struct Unchecked {
  u64 custom_results = 0;
  u64 csr_reads = 0;
  std::vector<u64> waived;  // by waiver
  u64 without_spike = 0;    // instructions that Spike was asked to confirm, but could not follow
  u64 impossible_hits = 0;  // on functional bins that the profile rules out, and that so count for nothing
  u64 unrecorded = 0;       // instructions that ran without a trap, but that the trace's format leaves out

  Unchecked& operator+=(const Unchecked& other) {
    custom_results += other.custom_results;
    csr_reads += other.csr_reads;
    without_spike += other.without_spike;
    impossible_hits += other.impossible_hits;
    unrecorded += other.unrecorded;
    waived.resize(std::max(waived.size(), other.waived.size()));
    for (std::size_t i = 0; i < other.waived.size(); ++i) waived[i] += other.waived[i];
    return *this;
  }
};

class Checker {
 public:
  explicit Checker(const Profile& profile);

  // The core has left reset. `fields` are the most that its retirements have. The program must outlive the check.
  void begin(const Program& program, FieldSet fields, u64 cycle);
  // Code that ran before the program left this value in a register.
  void preset(u8 reg, u64 value) {
    hart_.set_reg(reg, value);
    known_ |= 1U << reg;
  }

  void set_lines(LineSet lines, u64 cycle) { timing_.set_lines(lines, cycle); }
  // A write that the bus accepted.
  void bus_write(u64 address, u64 data, u8 mask, u64 cycle);
  // Returns whether the retirement is right. It does nothing, and returns false, once the program has
  // ended or failed.
  bool retire(const Retirement& retirement);
  // Runs an instruction that the core does not report, and returns as `retire` does. `cycle` is about when it ran.
  bool advance(u64 cycle);

  // Fails unless the last instruction trapped.
  void require_trap();

  // Ends the check with a failure that was seen elsewhere, unless there is one already.
  void fail(Failure::Kind kind, std::string title, const std::string& detail, u64 cycle);
  // `what` holds X or Z.
  void fail_unknown(std::string_view what, u64 cycle);
  // The core has stopped making progress.
  void time_out(u64 idle_cycles, u64 cycle);

  // Whether there is a verdict. The program passed if there is no failure.
  [[nodiscard]] bool done() const { return failure_ || (ended_ && stores_.settled()); }
  [[nodiscard]] const std::optional<Failure>& failure() const { return failure_; }
  [[nodiscard]] const Unchecked& unchecked() const { return unchecked_; }

  // The stores so far that have been held against a write on the bus.
  [[nodiscard]] u64 compared_stores() const { return stored_ - std::min<u64>(stored_, stores_.unmatched_stores()); }

  [[nodiscard]] bool ended() const { return ended_; }
  // Whether the bus has made a write that no store has matched yet.
  [[nodiscard]] bool owes_store() const { return stores_.has_bus_write(); }
  // Whether the model is further ahead of the bus than a store buffer can explain.
  [[nodiscard]] bool owes_bus_write() const { return stores_.unmatched_stores() > kStoreLag; }
  [[nodiscard]] const Hart& hart() const { return hart_; }
  [[nodiscard]] Instruction instruction_at(u64 pc) { return profile_.set().decode(hart_.bits_at(pc)); }

  // Of the last retirement.
  [[nodiscard]] const Step& step() const { return hart_.last(); }
  [[nodiscard]] const std::optional<Interruption>& interruption() const { return interruption_; }

 private:
  static constexpr u64 kHistory = 12;
  // Retirements that may lie between a store and its write on the bus.
  static constexpr u64 kStoreLag = 256;

  // An entry to debug mode or the NMI handler, which may have come straight after another trap.
  struct Entry {
    HartState before;
    unsigned line = 0;
    LineSet hidden = 0;  // the lines that may have been taken first
    u64 retired = 0;
    bool requested = false;
    bool stepped = false;
  };

  const Step& step_model();
  [[nodiscard]] bool is_compared(u64 address) const;
  // checker_interrupts.cpp
  void follow_interrupt(const Retirement& core);
  void find_hidden_trap(u64 interrupted_pc);
  void take_halt_cause(u64 dcsr);
  void report_interrupt(u64 pc, LineSet leading_here);
  void check_overdue();

  // checker_compare.cpp
  [[nodiscard]] u64 open_result(const Retirement& core);
  void require_known(const Retirement& core, const Step& step, u64 open_result);
  void compare(const Retirement& core, const Step& step);
  void compare_writes(const Retirement& core, const Step& step);
  void compare_write(const RegisterWrite& actual, const RegisterWrite& expected, const Step& step);
  void compare_accesses(const Retirement& core, const Step& step, Access kind);
  void compare_access(const Retirement& core, const MemoryAccess& actual, const MemoryAccess& expected, Access kind);

  void take_open_values(const Retirement& core);
  void take_csr(u16 number, u64 value, u64 cycle);
  void check_count(u16 number, u64 value, u64 cycle);
  void note_effects(const Step& step);
  void note_csr_write(const Step& step);
  void check_end(const Step& step);
  void excuse_writes_after_end();
  void forget_stores();
  void end_with(std::optional<u64> code);

  // False if the values differ and a waiver accepts that.
  bool expect(Field field, u64 expected, u64 actual) {
    if (actual == expected || !told_.has(field)) [[likely]]
      return true;
    if (waived(kFieldNames.at(index_of(field)), expected, actual)) return false;
    report(field, expected, actual);
    return true;
  }
  bool count_waiver(std::optional<std::size_t> waiver);
  bool waived(std::string_view field, u64 expected, u64 actual);
  void report(Field field, u64 expected, u64 actual);
  void report(std::string_view what, const std::string& expected, const std::string& actual);
  void report(const std::optional<StoreMatcher::Difference>& difference);
  void blame(const Step& step, const std::string& symptom, const std::string& detail);
  [[nodiscard]] std::string history() const;

  const Profile& profile_;
  FieldSet fields_;
  FieldSet told_;  // by the retirement at hand
  Memory memory_;
  Hart hart_;
  Timing timing_;
  StoreMatcher stores_;
  const Program* program_ = nullptr;

  u64 cycle_ = 0;
  u64 retired_ = 0;
  u64 stored_ = 0;
  u64 first_order_ = 0;
  u64 overwritten_ = 0;      // what the last instruction's rd held before
  u32 known_ = 1;            // registers that have been written or read
  LineSet open_causes_ = 0;  // the interrupts that `mcause` may name
  bool ended_ = false;
  bool bus_ended_ = false;     // it has shown the store that ends the program
  bool served_ecall_ = false;  // the program's own handler took one that could have ended it
  bool diverged_ = false;      // the model holds a value that an untraced core need not share
  std::optional<Interruption> interruption_;
  std::optional<Entry> entry_;
  std::optional<Failure> failure_;
  Unchecked unchecked_;
  std::array<Step, kHistory> history_{};
};

}  // namespace rvscout
