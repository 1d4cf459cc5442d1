// How the checker words a failure.
#include <fmt/core.h>

#include "arch/isa/assembly.hpp"
#include "check/checker/checker.hpp"
#include "check/checker/describe.hpp"
#include "check/checker/waiving.hpp"

namespace rvscout {
namespace {

std::string subject(const Step& step) {
  if (!step.fetched) return "faulting fetch";
  const Op* op = step.instruction.op;
  if (op == nullptr) return "illegal instruction";
  return op->cls == Class::csr ? "access to " + csr::name(step.csr()) : op->name;
}

}  // namespace

void Checker::fail(Failure::Kind kind, std::string title, const std::string& detail, u64 cycle) {
  if (!failure_) failure_ = {kind, std::move(title), detail + history(), cycle};
}

bool Checker::count_waiver(std::optional<std::size_t> waiver) {
  if (waiver) ++unchecked_.waived[*waiver];
  return waiver.has_value();
}

bool Checker::waived(std::string_view field, u64 expected, u64 actual) {
  return count_waiver(find_waiver(hart_, field, expected, actual));
}

void Checker::fail_unknown(std::string_view what, u64 cycle) {
  fail(Failure::Kind::mismatch, fmt::format("{} is unknown", what), "It holds X or Z.\n", cycle);
}

void Checker::require_trap() {
  if (!hart_.last().trap && !ended_) report(Field::trap, 0, 1);
}

void Checker::time_out(u64 idle_cycles, u64 cycle) {
  cycle_ = cycle;
  if (ended_ || stores_.has_bus_write()) report(stores_.unmatched(~u64{0}));
  fail(Failure::Kind::hang, retired_ == 0 ? "nothing runs after reset" : "the core stops",
       fmt::format("It made no progress for {} cycles. The next instruction that we know of is\n  {}\n", idle_cycles,
                   describe(profile_.set(), hart_.pc(), hart_.bits_at(hart_.pc()))),
       cycle);
}

void Checker::report(Field field, u64 expected, u64 actual) {
  const auto show = [&](u64 value) -> std::string {
    switch (field) {
      case Field::rd_addr:
      case Field::rs1_addr:
      case Field::rs2_addr: return value == 0 ? "none" : std::string(register_name(value % 32));
      case Field::insn: return fmt::format("{:#010x}  {}", value, disassemble(profile_.set(), value));
      case Field::trap: return value != 0 ? "a trap" : "no trap";
      case Field::order:
      case Field::intr:
      case Field::mode: return std::to_string(value);
      default: return hex(profile_.isa, value);
    }
  };
  report(kFieldNames.at(index_of(field)), show(expected), show(actual));
}

void Checker::report(std::string_view what, const std::string& expected, const std::string& actual) {
  const std::string values = fmt::format("{}:\n  expected  {}\n  core      {}\n", what, expected, actual);
  if (retired_ == 0) return fail(Failure::Kind::mismatch, "wrong reset address", values, cycle_);
  const Step& step = hart_.last();
  std::string head = step.fetched ? describe(profile_.set(), step.pc, step.bits) : hex(profile_.isa, step.pc);
  for (const auto& [reg, value] :
       {std::pair{step.instruction.rs1, step.rs1_value}, {step.instruction.rs2, step.rs2_value}}) {
    if (reg != 0 && head.find(fmt::format("with {} ", register_name(reg))) == std::string::npos)
      head += fmt::format("\n  with {} = {}", register_name(reg), hex(profile_.isa, value));
  }
  blame(step, fmt::format("wrong {}", what), head + "\n" + values);
}

void Checker::blame(const Step& step, const std::string& symptom, const std::string& detail) {
  if (failure_) return;
  fail(Failure::Kind::mismatch, fmt::format("{}: {}", subject(step), symptom), detail, cycle_);
  const Op* op = step.instruction.op;
  if (op != nullptr && op->cls != Class::csr) failure_->symptom = symptom;
  if (symptom.starts_with("wrong rs")) failure_->symptom = Failure::kWrongOperand;
  failure_->pc = step.pc;
  failure_->culprit = {step.bits, step.rs1_value, step.rs2_value, step.loaded()};
}

void Checker::report(const std::optional<StoreMatcher::Difference>& difference) {
  if (!difference) return;
  const auto show = [&](const std::optional<Write>& write) {
    return write ? describe_bytes(profile_.isa, write->address, write->data, write->mask) : "nothing";
  };
  std::string detail =
      fmt::format("bus write:\n  expected  {}\n  core      {}\n", show(difference->stored), show(difference->written));
  if (!difference->stored) return fail(Failure::Kind::mismatch, "bus write with no store", detail, cycle_);
  const Write& store = *difference->stored;
  // The bus may be so far behind that the store's values are forgotten.
  const bool remembered = retired_ - store.age < kHistory;
  const Step step = remembered
                        ? history_[(store.age - 1) % kHistory]
                        : Step{.pc = store.pc, .instruction = profile_.set().decode(store.bits), .fetched = true};
  blame(step, difference->written ? "wrong bus write" : "no bus write",
        describe(profile_.set(), store.pc, store.bits) + "\n" + detail);
}

std::string Checker::history() const {
  if (retired_ == 0) return "";
  std::string text = "\nThe last instructions, as the reference model ran them:\n";
  for (u64 i = retired_ - std::min(retired_, kHistory); i < retired_; ++i) {
    const Step& step = history_[i % kHistory];
    const bool jumped = i + kHistory > retired_ && i != 0 && history_[(i - 1) % kHistory].next_pc != step.pc;
    text += fmt::format("{}  {}\n", jumped ? "  (interrupt)\n" : "", describe(profile_.set(), step));
  }
  return text;
}

}  // namespace rvscout
