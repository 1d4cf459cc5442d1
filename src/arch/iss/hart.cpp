#include "arch/iss/hart.hpp"

#include <utility>

#include "arch/iss/execution.hpp"

namespace rvscout {
namespace {

// Whether the core's xtval tells of this kind of exception.
bool reports_value(const MtvalPolicy& policy, Cause cause) {
  switch (cause) {
    case Cause::illegal_instruction: return policy.illegal;
    case Cause::breakpoint: return policy.breakpoint;
    case Cause::fetch_misaligned:
    case Cause::load_misaligned:
    case Cause::store_misaligned: return policy.misaligned;
    default: return policy.fault;
  }
}

}  // namespace

Hart::Hart(const Profile& profile, Memory& memory)
    : HartState(profile),
      profile_(profile),
      memory_(memory),
      mask_(profile.isa.mask()),
      decoder_(profile.set()),
      translation_(profile) {
  reset();
}

void Hart::reset(const std::vector<Region>& bus_errors) {
  csrs_.reset();
  translation_.reset(bus_errors);
  regs_.fill(0);
  pc_ = profile_.reset_address;
  mode_ = Mode::machine;
  reservation_.reset();
  stepped_ = false;
  before_nmi_.reset();
}

void Hart::restore(const HartState& state) {
  static_cast<HartState&>(*this) = state;
  translation_.forget();
}

inline std::optional<u32> Hart::fetch() {
  const auto whole = translation_.recall_fetch(csrs_, pc_, mode_);
  if (!whole) [[unlikely]]
    return fetch_in_halves();
  step_.fetch_pmp_config = whole->pmp_config;
  return bits_at(whole->physical);
}

// Each half of an instruction is fetched, and may fault, on its own.
std::optional<u32> Hart::fetch_in_halves() {
  u32 bits = 0;
  for (unsigned offset = 0; offset < instruction_size(bits); offset += 2) {
    const u64 address = (pc_ + offset) & mask_;
    const Translation::Result half = translation_.translate_fetch(csrs_, address, mode_);
    step_.fetch_pmp_config = half.pmp_config;
    if (half.allowed) {
      bits |= memory_.read(half.physical, 2) << 8 * offset;
      continue;
    }
    // If both halves lie in words that fault, `mtval` may name either.
    const bool both_fault =
        offset == 0 && pc_ % 4 != 0 && !translation_.translate(csrs_, pc_ + 2, 2, kFetch, mode_).allowed;
    raise(Cause::fetch_fault, address);
    if (both_fault && profile_.mtval.fault) csrs_.leave_open(csr::mtval, pc_ ^ (pc_ + 2));
    return std::nullopt;
  }
  return bits;
}

inline void Hart::execute(u32 bits) {
  const Instruction instruction = step_.instruction = decoder_.decode(bits);
  step_.fetched = true;
  step_.bits = bits;
  step_.next_pc = (pc_ + instruction_size(bits)) & mask_;
  if (instruction.op == nullptr) return raise(Cause::illegal_instruction, bits);
  step_.rs1_value = regs_[instruction.rs1];
  step_.rs2_value = regs_[instruction.rs2];
  Execution execution(*this);
  instruction.op->execute(execution);
  execution.settle_count(/*counts=*/!step_.trap);
}

const Step& Hart::step() {
  step_.begin(pc_, mode_);
  stepped_ = csrs_.stepping();
  if (const std::optional<u32> bits = fetch()) execute(*bits);
  pc_ = step_.next_pc;
  return step_;
}

void Hart::raise(Cause cause, u64 value) {
  step_.trap = cause;
  if (csrs_.halted()) {
    step_.next_pc = cause == Cause::breakpoint ? profile_.debug->halt_address : profile_.debug->exception_address;
    return;
  }
  const Trap trap{.code = static_cast<unsigned>(cause), .value = reports_value(profile_.mtval, cause) ? value : 0};
  step_.next_pc = csrs_.handler_address(trap);
  mode_ = csrs_.enter_trap(trap, pc_, mode_);
}

void Hart::return_from_trap(Mode from) {
  step_.next_pc = csrs_[trap_mode(from).xepc];
  mode_ = csrs_.leave_trap(from);
  if (const auto before = std::exchange(before_nmi_, std::nullopt)) {
    const auto put_back = [&](u16 number, Csrs::Value value, u64 bits) {
      csrs_.write(number, value.bits, bits);
      csrs_.leave_open(number, value.unknown & bits);
    };
    put_back(csr::mepc, before->mepc, mask_);
    put_back(csr::mcause, before->mcause, mask_);
    put_back(csr::mstatus, before->mstatus, mstatus::kMpie | mstatus::kMpp);
  }
}

LineSet Hart::enabled_interrupts() const {
  if (csrs_.halted()) return 0;
  const LineSet halt = profile_.debug ? bit(kHaltLine) : 0;
  if (csrs_.stepping() || before_nmi_) return halt;
  const LineSet nmi = profile_.nmi_cause ? bit(kNmiLine) : 0;
  const bool globally_enabled = mode_ < Mode::machine || (csrs_.status() & mstatus::kMie) != 0;
  return halt | nmi | (globally_enabled ? csrs_[csr::mie] & profile_.interrupt_mask() : 0);
}

Trap Hart::trap_of_line(unsigned line) const {
  return {.code = line == kNmiLine ? *profile_.nmi_cause : line, .is_interrupt = true};
}

u64 Hart::destination(unsigned line) const {
  return line == kHaltLine ? profile_.debug->halt_address : csrs_.handler_address(trap_of_line(line));
}

void Hart::take_interrupt(unsigned line) {
  if (line == kNmiLine) before_nmi_ = {csrs_.read(csr::mepc), csrs_.read(csr::mcause), csrs_.read(csr::mstatus)};
  if (line == kHaltLine) {
    csrs_.halt(pc_, mode_, halt_due().value_or(HaltCause::request));
    stepped_ = false;
    mode_ = Mode::machine;
  } else {
    mode_ = csrs_.enter_trap(trap_of_line(line), pc_, mode_);
  }
  pc_ = destination(line);
}

}  // namespace rvscout
