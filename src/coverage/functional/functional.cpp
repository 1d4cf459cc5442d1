#include "coverage/functional/functional.hpp"

namespace rvscout {
namespace {

using namespace axis;

Value classify(i64 value, i64 step, i64 min, i64 max) {
  if (value == 0) return kZero;
  if (value == step) return kOne;
  if (value == -step) return kMinusOne;
  if (value == min) return kMin;
  if (value == max) return kMax;
  return value > 0 ? kPositive : kNegative;
}

Value classify(u64 value, unsigned width) {
  const auto max = static_cast<i64>(low_mask(width - 1));
  return classify(sign_extend(value, width), 1, -max - 1, max);
}

std::size_t class_of(const Op* op) { return op != nullptr ? index_of(op->cls) : kNoClass; }

}  // namespace

std::array<Source, 2> axis::sources(const Op& op) {
  const Source imm = op.imm.present() ? Source::imm : Source::none;
  switch (op.action) {
    case Action::load: return {Source::loaded, imm};
    case Action::store: return {Source::stored, imm};
    case Action::amo: return {Source::loaded, Source::stored};
    case Action::jalr:
    case Action::auipc: return {Source::none, imm};
    case Action::branch: return {Source::rs1, op.rs2.present() ? Source::rs2 : Source::none};
    case Action::compute:
    case Action::custom: return {op.rs1.present() ? Source::rs1 : Source::none, op.rs2.present() ? Source::rs2 : imm};
    default: return {Source::none, Source::none};
  }
}

void Functional::observe_interruption(const Interruption& taken, HitSet& hits) {
  break_chains();
  if (taken.halt) {
    hit(bins_.halt, hits, *taken.halt, taken.mode == Mode::user, class_of(taken.displaced));
  } else if (std::has_single_bit(taken.lines)) {
    hit(bins_.interrupt, hits, place_of_line(std::countr_zero(taken.lines)), taken.mode == Mode::user,
        class_of(taken.displaced));
  }
}

void Functional::observe(const Step& step, const std::optional<Interruption>& before, Moment when, HitSet& hits) {
  const Op* op = step.instruction.op;
  const bool user = step.mode == Mode::user;
  if (before) observe_interruption(*before, hits);
  const MemoryAccess& access = step.accesses.back();
  if (profile_.pmp_entries != 0) {
    observe_protection(step.fetch_pmp_config, kFetch, step.mode, !step.fetched, hits);
    if (access.reached_pmp)
      observe_protection(access.pmp_config, access.kind, access.mode, step.trap.has_value(), hits);
  }
  if (!step.accesses.empty()) hit(bins_.alignment, hits, op->id, access.address % (profile_.isa.xlen / 8));
  if (op != nullptr && op->cls == Class::csr && profile_.find_csr(step.csr()) != nullptr) {
    const std::size_t form = index_of(op->action) - index_of(Action::csr_write) + (op->rs1.present() ? 0 : 3);
    hit(bins_.csr, hits, profile_.csr_index(step.csr()), form);
  }
  if (op != nullptr && profile_.isa.has(Ext::c))
    hit(bins_.placement, hits, op->cls, op->compressed(), step.pc % 4 != 0);

  const bool by_design = op != nullptr && (op->action == Action::ecall || op->action == Action::ebreak);
  if (!step.trap || by_design) observe_operands(step, hits);
  if (step.trap) {
    // On a core that takes no traps, one can only end the program.
    if (profile_.machine_mode) hit(bins_.trap, hits, *step.trap, user, class_of(op));
    break_chains();
  } else {
    observe_hazards(step, when, hits);
    if (op->cls == Class::branch) hit(bins_.branch, hits, op->id, step.instruction.imm < 0, step.taken);
    if (op->cls == Class::jump) hit(bins_.branch, hits, op->id, step.target < step.pc, true);
  }
  recent_[count_++ % kRecent] = {step.rd().index, op != nullptr ? op->cls : Class::alu, when.cycle, when.fetch_waits};
}

void Functional::break_chains() {
  for (Recent& recent : recent_) recent.rd = 0;
}

void Functional::observe_operands(const Step& step, HitSet& hits) {
  const Op& op = *step.instruction.op;
  // Such an encoding is a hint, and not the op.
  if (op.hint_if_imm_zero && step.instruction.imm == 0) return;
  const auto value = [&](Source source) {
    switch (source) {
      case Source::rs1: return classify(step.rs1_value, profile_.isa.xlen);
      case Source::rs2: return classify(step.rs2_value, profile_.isa.xlen);
      case Source::imm: return classify(step.instruction.imm, op.imm.step(), op.imm.min(), op.imm.max());
      case Source::loaded: return classify(step.loaded(), 8 * op.bytes);
      case Source::stored: return classify(step.rs2_value, 8 * op.bytes);
      default: return kZero;
    }
  };
  const auto [first, second] = sources(op);
  hit(bins_.operands, hits, op.id, value(first), value(second));
}

void Functional::observe_hazards(const Step& step, Moment when, HitSet& hits) {
  const Instruction& instruction = step.instruction;
  const std::array<u8, kHazards> registers{instruction.rs1, instruction.rs2, step.rd().index};
  for (std::size_t hazard = 0; hazard < kHazards; ++hazard) {
    for (std::size_t distance = 1; distance <= kDistances && registers[hazard] != 0; ++distance) {
      const Recent& producer = back(distance);
      if (producer.rd != registers[hazard]) continue;
      // The pair counts if it retired at full speed, or no fetch of it can have waited.
      const bool together = when.cycle - producer.cycle <= distance ||
                            when.fetch_waits == back(distance + kRecent - kDistances).fetch_waits;
      if (together) hit(bins_.hazard, hits, hazard, distance - 1, producer.cls, instruction.op->cls);
      break;
    }
  }
}

void Functional::observe_protection(u8 config, Access access, Mode mode, bool refused, HitSet& hits) {
  // The bus, or the edge of a region, can refuse what the entry allows. That is another matter.
  if (refused == pmp_allows(config, access, mode)) return;
  hit(bins_.protection, hits, (config & pmpcfg::kMatching) >> 3, config & kAnyAccess, (config & pmpcfg::kLock) != 0,
      access / 2, mode == Mode::user);
}

}  // namespace rvscout
