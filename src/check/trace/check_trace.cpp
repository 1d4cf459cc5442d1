#include "check/trace/check_trace.hpp"

#include "check/checker/describe.hpp"
#include "check/checker/used_bits.hpp"

namespace rvscout {
namespace {

class TraceCheck {
 public:
  TraceCheck(Checker& checker, const Program& program, TraceReader& reader, const AfterInstruction& after,
             const std::function<void(u64)>& restart, bool sees_bus)
      : checker_(checker),
        program_(program),
        reader_(reader),
        traits_(reader.traits()),
        after_(after),
        restart_(restart),
        has_bus_(sees_bus || reader.has_bus_writes()) {
    if (program.xlen == 32) reader.narrow();
    reader.listen([this](const RvfiEvent& event) { take(event); });
    checker.begin(program, 0);
  }
  TraceCheck(const TraceCheck&) = delete;
  TraceCheck& operator=(const TraceCheck&) = delete;
  ~TraceCheck() { reader_.listen({}); }

  TraceVerdict run() {
    while (!checker_.done() && read()) {
      if (!checker_.ended()) take(record_);
    }
    if (!checker_.done()) finish();
    verdict_.cycles = traits_.has_cycles ? cycle_ : verdict_.compared + verdict_.unrecorded;
    if (checker_.failure()) verdict_.failure = worded(*checker_.failure());
    return verdict_;
  }

 private:
  // Where the format has no cycles, each instruction is taken to last so long that the checker
  // accepts any cycle count that does not go back.
  static constexpr u64 kSlowestInstruction = 1 << 16;
  // In a row, with no record. Only CSRs and memory could ever end such a loop.
  static constexpr u64 kLongestSilence = 100'000;

  // What follows the verdict may be cut off, as testbenches are often killed there.
  bool read() {
    try {
      return reader_.next(record_);
    } catch (const CutOff&) {
      if (!checker_.done()) throw;
      return false;
    }
  }

  void take(const RvfiEvent& event) {
    if (checker_.done()) return;
    using Kind = RvfiEvent::Kind;
    line_ = event.line;
    text_ = {};
    if (event.kind == Kind::reset && restart_) restart_(cycle_ = event.cycle);
    if (event.kind == Kind::reset && !restart_) checker_.begin(program_, cycle_ = event.cycle);
    if (event.kind != Kind::write || has_bus_) pass_on_event(checker_, event, cycle_);
  }

  void take(Record& record) {
    if (checker_.done()) return;
    line_ = record.line;
    text_ = record.text;
    if (verdict_.compared == 0 && skips_boot_rom(record)) return;
    if (traits_.has_cycles) cycle_ = record.values.cycle;
    const u64 open = record.unknown == Field::rd_wdata ? open_result(checker_, record.pc()) : 0;
    if (record.unknown && (open == 0 || (record.unknown_bits & ~open) != 0)) {
      return fail_unknown(checker_, kFieldNames.at(index_of(*record.unknown)), cycle_);
    }
    if (record.pc() != checker_.hart().pc()) catch_up(record.pc());
    if (checker_.failure() || checker_.ended()) return;
    ++verdict_.compared;
    silence_ = 0;
    retire(record, true);
  }

  // The registers that it sets keep their values in the program.
  bool skips_boot_rom(const Record& record) {
    const bool in_rom = verdict_.boot_rom == 0 ? starts_boot_rom(record) : kBootRom.contains(record.pc());
    if (!in_rom || is_ours_ || kBootRom.contains(checker_.hart().pc())) return false;
    ++verdict_.boot_rom;
    inherited_ |= 1U << record[Field::rd_addr];
    inherited_values_.at(record[Field::rd_addr]) = record[Field::rd_wdata];
    return true;
  }

  // Runs the instructions that the format leaves out before `pc`.
  void catch_up(u64 pc) {
    const Hart& hart = checker_.hart();
    if (traits_.omits_silent) {
      while (hart.pc() != pc && retire_unrecorded()) {
      }
    } else if (traits_.omits_traps && pc == hart.csrs().handler_address(0, false)) {
      if (retire_unrecorded()) checker_.require_trap();
    }
  }

  // The checker is told that the instruction wrote no register, and fails it if the model's does.
  bool retire_unrecorded() {
    if (checker_.ended() || checker_.failure()) return false;
    if (++silence_ > kLongestSilence) {
      checker_.fail(Failure::Kind::hang, "the program spins for ever", "It writes no register.\n", cycle_);
      return false;
    }
    ++verdict_.unrecorded;
    Record record;
    record.start(checker_.hart().pc());
    retire(record, false);
    return !checker_.failure();
  }

  void retire(Record& record, bool recorded) {
    if (!traits_.has_cycles) cycle_ += kSlowestInstruction;
    record.values.cycle = cycle_;
    if (is_ours_) {
      if (checker_.retire(record.values)) pass_on(record.values, recorded);
      return;
    }
    const Retirement retirement = completed(record);
    if (!checker_.retire(retirement)) return;
    compare_the_rest(record);
    inherited_ &= ~(1U << checker_.step().rd);
    if (!checker_.failure()) pass_on(retirement, recorded);
  }

  void pass_on(const Retirement& retirement, bool recorded) {
    const Step& step = checker_.step();
    if (!has_bus_ && step.written != 0) checker_.bus_write(step.address, step.stored, step.written, cycle_);
    if (after_) after_(retirement, recorded);
  }

  // With the model's own values for those of checked_fields() that the record lacks.
  Retirement completed(const Record& record) {
    Retirement retirement = record.values;
    const Instruction instruction = checker_.instruction_at(record.pc());
    const auto fill = [&](u8 reg, Field address, Field value) {
      if (record.has.has(value) && record[address] == reg) return;
      retirement[address] = reg;
      retirement[value] = has_bit(inherited_, reg) ? inherited_values_[reg] : checker_.hart().reg(reg);
    };
    fill(instruction.rs1, Field::rs1_addr, Field::rs1_rdata);
    fill(instruction.rs2, Field::rs2_addr, Field::rs2_rdata);
    // All that the checker asks of it is whether a store-conditional succeeded.
    if (!record.has.has(Field::mem_wmask)) retirement[Field::mem_wmask] = 1;
    return retirement;
  }

  // The bits, the mode, the trap and the access, where the record has them.
  void compare_the_rest(const Record& record) {
    const Step& step = checker_.step();
    const bool plain =
        (step.read | step.written | record[Field::mem_rmask] | record[Field::mem_wmask] | record[Field::trap]) == 0;
    const auto agrees = [&](Field field, u64 value) { return record[field] == value || !record.has.has(field); };
    if (plain && !step.trap && agrees(Field::insn, step.bits) && agrees(Field::mode, index_of(step.mode))) return;
    Record model;
    record_step(step, model);
    // The checker has judged these, with the waivers.
    for (const Field field : {Field::rd_addr, Field::rd_wdata, Field::rs1_rdata, Field::rs2_rdata}) {
      model.values[field] = record[field];
    }
    const InstructionSet& set = widest_set(program_.xlen);
    const std::optional<Difference> found = difference(model, record, set);
    if (!found) return;
    symptom_ = "wrong " + found->what;
    checker_.fail(
        Failure::Kind::mismatch,
        fmt::format("{}: {}", step.instruction.op != nullptr ? step.instruction.op->name : "illegal instruction",
                    symptom_),
        fmt::format("{}\n{}:\n  expected  {}\n  core      {}\n", describe(set, step.pc, step.bits), found->what,
                    found->first, found->second),
        cycle_);
  }

  // The trace is over. The program may still end by instructions that the format leaves out.
  void finish() {
    if (verdict_.compared == 0) throw InputError("{}: the trace has no instructions of the program", reader_.source());
    const auto is_left_out = [&] {
      const Instruction next = checker_.instruction_at(checker_.hart().pc());
      const bool is_ecall = next.op != nullptr && next.op->action == Action::ecall;
      return (traits_.omits_silent && next.rd == 0) || (traits_.omits_traps && is_ecall);
    };
    while (is_left_out() && retire_unrecorded()) {
    }
    if (checker_.done()) return;
    if (checker_.ended()) return checker_.time_out(0, cycle_);
    checker_.fail(Failure::Kind::hang, "the trace ends before the program does",
                  fmt::format("The next instruction would be at {:#x}.\n", checker_.hart().pc()), cycle_);
  }

  [[nodiscard]] Failure worded(Failure failure) const {
    if (!traits_.has_cycles) failure.cycle = verdict_.cycles;
    failure.detail += fmt::format("\nThe trace was read up to {}:{}\n", reader_.source(), line_);
    if (!text_.empty()) failure.detail += fmt::format("  {}\n", printable(text_, 200));
    if (symptom_.empty()) return failure;
    const Step& step = checker_.step();
    failure.symptom = symptom_;
    failure.pc = step.pc;
    failure.culprit = {step.bits, step.rs1_value, step.rs2_value, step.loaded};
    return failure;
  }

  Checker& checker_;
  const Program& program_;
  TraceReader& reader_;
  const TraceTraits& traits_;
  const AfterInstruction& after_;
  const std::function<void(u64)>& restart_;
  bool is_ours_ = traits_.format == TraceFormat::rvfi;
  bool has_bus_;

  TraceVerdict verdict_;
  Record record_;
  u64 cycle_ = 0;
  u64 silence_ = 0;
  u64 line_ = 0;
  std::string_view text_;
  std::string symptom_;  // of a failure that the checker did not find itself
  u32 inherited_ = 0;    // registers that still hold what the boot ROM left
  std::array<u64, 32> inherited_values_{};
};

}  // namespace

void fail_unknown(Checker& checker, std::string_view what, u64 cycle) {
  checker.fail(Failure::Kind::mismatch, fmt::format("{} is unknown", what), "It holds X or Z.\n", cycle);
}

void pass_on_event(Checker& checker, const RvfiEvent& event, u64 active_at) {
  using Kind = RvfiEvent::Kind;
  switch (event.kind) {
    case Kind::irq: return checker.set_lines(event.lines.value, event.cycle);
    case Kind::write:
      if ((event.address.unknown.bits | event.mask.unknown.bits |
           (event.data.unknown.bits & byte_mask(event.mask.value))) != 0) {
        return fail_unknown(checker, "a bus write", event.cycle);
      }
      return checker.bus_write(event.address.value, event.data.value, event.mask.value, event.cycle);
    case Kind::protocol: return checker.fail(Failure::Kind::protocol, printable(event.text, 200), "", event.cycle);
    case Kind::unknown: return fail_unknown(checker, printable(event.text), event.cycle);
    case Kind::end:
      if (event.why == RvfiEvent::Why::idle)
        checker.time_out(event.cycle - std::min(active_at, event.cycle), event.cycle);
      return;
    default: return;
  }
}

FieldSet checked_fields(const TraceTraits& traits) {
  if (traits.format == TraceFormat::rvfi) return traits.fields;
  return {Field::pc_rdata,  Field::rd_addr,  Field::rd_wdata,  Field::rs1_addr,
          Field::rs1_rdata, Field::rs2_addr, Field::rs2_rdata, Field::mem_wmask};
}

TraceVerdict check_trace(Checker& checker, const Program& program, TraceReader& reader, const AfterInstruction& after,
                         const std::function<void(u64)>& restart, bool sees_bus) {
  return TraceCheck(checker, program, reader, after, restart, sees_bus).run();
}

}  // namespace rvscout
