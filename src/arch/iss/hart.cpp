#include "arch/iss/hart.hpp"

#include <algorithm>
#include <utility>

namespace rvscout {

u64 read_with_devices(const Profile& profile, Memory& memory, u64 address, unsigned size) {
  for (const Device& device : profile.devices) {
    if (device.region.contains(address))
      return std::rotr(device.value * 0x100000001ULL, 8 * (address % 4)) & low_mask(8 * size);
  }
  return memory.read(address, size);
}

Hart::Hart(const Profile& profile, Memory& memory)
    : HartState(profile), profile_(profile), set_(profile.set()), memory_(memory), mask_(profile.isa.mask()) {
  reset();
}

void Hart::reset(const std::vector<Region>& bus_errors) {
  csrs_.reset();
  bus_errors_ = bus_errors;
  regs_.fill(0);
  pc_ = profile_.reset_address;
  mode_ = Mode::machine;
  reservation_.reset();
  stepped_ = false;
  before_nmi_.reset();
  fetch_window_ = {};
}

void Hart::restore(const HartState& state) {
  static_cast<HartState&>(*this) = state;
  fetch_window_ = {};
}

const Step& Hart::step() {
  // g++ would clear a step with a string instruction, which takes as long as all the rest.
  step_ = blank_;
  step_.pc = pc_;
  step_.mode = mode_;
  stepped_ = csrs_.stepping();
  if (fetch()) {
    step_.instruction = upcoming();
    step_.bits = expected_bits_;
    step_.next_pc = (pc_ + instruction_size(expected_bits_)) & mask_;
    if (step_.instruction.op != nullptr) {
      execute();
    } else {
      raise(Cause::illegal_instruction, step_.bits);
    }
  }
  pc_ = step_.next_pc;
  return step_;
}

// Each half of an instruction is fetched, and may fault, on its own.
inline bool Hart::fetch() {
  if (!fetch_window_.contains(pc_, 4)) [[unlikely]] {
    for (unsigned offset = 0; offset < instruction_size(bits_at(pc_)); offset += 2) {
      const u64 address = (pc_ + offset) & mask_;
      if (fetch_allowed(address)) continue;
      // If both halves lie in words that fault, `mtval` may name either.
      const u8 rule = step_.fetch_rule;
      const bool both = offset == 0 && pc_ % 4 != 0 && !fetch_allowed(pc_ + 2);
      step_.fetch_rule = rule;
      fetch_window_ = {};
      raise(Cause::fetch_fault, address);
      if (both && profile_.mtval.fault) csrs_.leave_open(csr::mtval, pc_ ^ (pc_ + 2));
      return false;
    }
  } else {
    step_.fetch_rule = fetch_window_rule_;
  }
  step_.fetched = true;
  return true;
}

bool Hart::fetch_allowed(u64 address) {
  if (profile_.pmp_entries != 0) {
    const PmpVerdict verdict = check_pmp(csrs_.pmp_rules(), address, 2, kFetch, mode_);
    step_.fetch_rule = verdict.config;
    if (!verdict.allowed) return false;
  }
  if (bus_fails(address, 2, kFetch)) return false;

  // The verdict holds up to the nearest edge of any region.
  u64 low = 0;
  u64 high = mask_;
  const auto clip = [&](const Region& region) {
    for (const u64 edge : {region.base, region.end()}) {
      if (edge <= address) low = std::max(low, edge);
      if (edge > address) high = std::min(high, edge);
    }
  };
  for (const PmpRule& rule : csrs_.pmp_rules()) clip(rule.region);
  for (const Region& region : bus_errors_) clip(region);
  fetch_window_ = {low, high - low};
  fetch_window_rule_ = step_.fetch_rule;
  return true;
}

inline void Hart::finish(u64 result) {
  step_.rd = step_.instruction.rd;
  step_.rd_value = step_.rd != 0 ? result & mask_ : 0;
  regs_[step_.rd] = step_.rd_value;
  csrs_.retire();
}

inline void Hart::execute() {
  const Instruction& instruction = step_.instruction;
  const Op& op = *instruction.op;
  const u64 a = step_.rs1_value = regs_[instruction.rs1];
  const u64 b = step_.rs2_value = regs_[instruction.rs2];
  // An op has rs2 or an immediate, and the absent one is zero.
  if (op.action == Action::compute) return finish(op.function(a, b + instruction.imm));
  switch (op.action) {
    case Action::auipc: return finish(pc_ + instruction.imm);
    case Action::jal: return jump(pc_ + instruction.imm);
    case Action::jalr: return jump((a + instruction.imm) & ~u64{1});
    case Action::branch: return op.function(a, b) != 0 ? jump(pc_ + instruction.imm) : finish(0);
    case Action::load:
    case Action::store:
    case Action::load_reserved:
    case Action::store_conditional:
    case Action::amo: return access_memory();
    case Action::csr_write:
    case Action::csr_set:
    case Action::csr_clear: return access_csr();
    default: return execute_system();
  }
}

void Hart::jump(u64 target) {
  step_.taken = true;
  step_.address = target & mask_;
  if ((target & (profile_.isa.alignment() - 1)) != 0) return raise(Cause::fetch_misaligned, step_.address);
  finish(step_.next_pc);
  step_.next_pc = step_.address;
}

void Hart::access_memory() {
  const Op& op = *step_.instruction.op;
  const u64 address = step_.address = (step_.rs1_value + (op.is_atomic() ? 0 : step_.instruction.imm)) & mask_;
  const bool writes = op.action != Action::load && op.action != Action::load_reserved;
  const bool reads = !writes || op.action == Action::amo;
  const auto every_byte = static_cast<u8>(low_mask(op.bytes));
  step_.stored = writes ? step_.rs2_value & low_mask(8 * op.bytes) : 0;
  if (!check_data(writes ? kWrite : kRead)) return;

  if (reads) {
    step_.loaded = profile_.devices.empty() ? memory_.read(address, op.bytes)
                                            : read_with_devices(profile_, memory_, address, op.bytes);
    step_.read = every_byte;
  }
  if (op.action == Action::load_reserved) reservation_ = address;
  if (op.action == Action::amo) step_.stored = op.function(step_.loaded, step_.rs2_value);
  if (op.action == Action::store_conditional && std::exchange(reservation_, std::nullopt) != address) {
    return finish(1);
  }
  if (writes) {
    memory_.write(address, op.bytes, step_.stored);
    step_.written = every_byte;
  }
  finish(op.sign_extends ? sign_extend(step_.loaded, 8 * op.bytes) : step_.loaded);
}

// Raises the exception if the access cannot be made. A split store's good part is still written.
bool Hart::check_data(Access access) {
  const Op& op = *step_.instruction.op;
  const u64 address = step_.address;
  const Cause fault = access == kWrite ? Cause::store_fault : Cause::load_fault;
  unsigned first = op.bytes;
  if ((address & (op.bytes - 1)) != 0) [[unlikely]] {
    const Misaligned policy = profile_.misaligned;
    if (policy == Misaligned::trap || policy == Misaligned::unknown) {
      raise(access == kWrite ? Cause::store_misaligned : Cause::load_misaligned, address);
      return false;
    }
    if (op.is_atomic()) {
      raise(fault, address);
      return false;
    }
    const unsigned word = profile_.isa.xlen / 8;
    if (policy != Misaligned::whole) first = std::min<unsigned>(first, word - address % word);
  }
  step_.data_mode = data_mode();
  step_.data_checked = true;
  const u64 second_address = (address + first) & mask_;
  const unsigned second = op.bytes - first;
  const bool first_ok =
      check_part(address, first, access) && (op.action != Action::amo || !bus_fails(address, first, kRead));
  const bool try_second = second != 0 && (first_ok || profile_.misaligned == Misaligned::split_both);
  const bool second_ok = try_second && check_part(second_address, second, access);
  if (first_ok && (second == 0 || second_ok)) return true;

  if (access == kWrite && first_ok) {
    memory_.write(address, first, step_.stored);
    step_.written = low_mask(first);
  } else if (access == kWrite && second_ok) {
    memory_.write(second_address, second, step_.stored >> (8 * first));
    step_.written = low_mask(second) << first;
  }
  raise(fault, first_ok ? second_address : address);
  return false;
}

bool Hart::check_part(u64 address, unsigned size, Access access) {
  if (profile_.pmp_entries != 0) {
    const PmpVerdict verdict = check_pmp(csrs_.pmp_rules(), address, size, access, step_.data_mode);
    step_.data_rule = verdict.config;
    if (!verdict.allowed) return false;
  }
  return !bus_fails(address, size, access);
}

bool Hart::bus_fails(u64 address, unsigned size, Access access) const {
  return std::ranges::any_of(bus_errors_, [&](const Region& region) {
    return (region.access & access) != 0 && region.overlaps(address, size);
  });
}

Mode Hart::data_mode() const {
  return (csrs_.status() & (mstatus::kMprv | mstatus::kMpp)) == mstatus::kMprv ? Mode::user : mode_;
}

void Hart::access_csr() {
  const Instruction& instruction = step_.instruction;
  const Action action = instruction.op->action;
  const u16 number = step_.csr();
  const u64 immediate = instruction.imm >> 12;
  const bool writes = step_.writes_csr();
  if (!csrs_.permits(number, writes, mode_)) return raise(Cause::illegal_instruction, step_.bits);

  const Csrs::Value old = csrs_.read(number);
  const u64 operand = step_.rs1_value | immediate;
  // The write lands after the instruction has been counted, and a write to minstret replaces the count.
  const bool sets_count = writes && (number & ~csr::kHighHalf) == csr::minstret;
  finish(old.bits);
  if (sets_count) csrs_.count(-csrs_.counting());
  step_.unknown = step_.rd != 0 ? old.unknown : 0;
  if (!writes) return;
  csrs_.modify(number, action, operand);
  if (csr::is_pmpcfg(number) || csr::is_pmpaddr(number)) fetch_window_ = {};
}

void Hart::execute_system() {
  const bool user = mode_ == Mode::user;
  switch (step_.instruction.op->action) {
    case Action::ecall: return raise(user ? Cause::user_ecall : Cause::machine_ecall);
    case Action::ebreak: return raise(Cause::breakpoint, pc_);
    case Action::mret:
      if (user || !profile_.machine_mode) return raise(Cause::illegal_instruction, step_.bits);
      return_from_trap();
      break;
    case Action::dret:
      if (!csrs_.halted()) return raise(Cause::illegal_instruction, step_.bits);
      step_.next_pc = csrs_[csr::dpc];
      mode_ = csrs_.resume();
      fetch_window_ = {};
      break;
    case Action::wfi:
      if (user && (csrs_.status() & mstatus::kTw) != 0) return raise(Cause::illegal_instruction, step_.bits);
      break;
    case Action::custom: step_.unknown = step_.instruction.rd != 0 ? mask_ : 0; break;
    default: break;
  }
  finish(0);
}

void Hart::return_from_trap() {
  step_.next_pc = csrs_[csr::mepc];
  mode_ = csrs_.leave_trap();
  if (mode_ == Mode::user) fetch_window_ = {};
  if (const auto saved = std::exchange(before_nmi_, std::nullopt)) {
    const auto put_back = [&](u16 number, Csrs::Value value, u64 bits) {
      csrs_.write(number, value.bits, bits);
      csrs_.leave_open(number, value.unknown & bits);
    };
    put_back(csr::mepc, (*saved)[0], mask_);
    put_back(csr::mcause, (*saved)[1], mask_);
    put_back(csr::mstatus, (*saved)[2], mstatus::kMpie | mstatus::kMpp);
  }
}

void Hart::raise(Cause cause, u64 detail) {
  const MtvalPolicy& policy = profile_.mtval;
  bool reported = policy.fault;
  if (cause == Cause::illegal_instruction) reported = policy.illegal;
  if (cause == Cause::breakpoint) reported = policy.breakpoint;
  if (cause == Cause::fetch_misaligned || cause == Cause::load_misaligned || cause == Cause::store_misaligned) {
    reported = policy.misaligned;
  }
  step_.trap = cause;
  if (csrs_.halted()) {
    step_.next_pc = cause == Cause::breakpoint ? profile_.debug->halt_address : profile_.debug->exception_address;
    return;
  }
  step_.next_pc = csrs_.enter_trap(pc_, mode_, index_of(cause), false, reported ? detail : 0);
  if (std::exchange(mode_, Mode::machine) == Mode::user) fetch_window_ = {};
}

u32 Hart::enabled_interrupts() const {
  if (csrs_.halted()) return 0;
  const u32 halt = profile_.debug ? 1U << kHaltLine : 0;
  if (csrs_.stepping() || before_nmi_) return halt;
  const bool enabled = mode_ == Mode::user || (csrs_.status() & mstatus::kMie) != 0;
  return halt | (profile_.nmi_cause ? 1U << kNmiLine : 0) | (enabled ? csrs_[csr::mie] & profile_.interrupt_mask() : 0);
}

u64 Hart::destination(unsigned line) const {
  if (line == kHaltLine) return profile_.debug->halt_address;
  return csrs_.handler_address(line == kNmiLine ? *profile_.nmi_cause : line, true);
}

void Hart::take_interrupt(unsigned line) {
  if (line == kNmiLine) before_nmi_ = {csrs_.read(csr::mepc), csrs_.read(csr::mcause), csrs_.read(csr::mstatus)};
  if (line == kHaltLine) {
    csrs_.halt(pc_, mode_, halt_due().value_or(HaltCause::request));
    stepped_ = false;
  } else {
    csrs_.enter_trap(pc_, mode_, line == kNmiLine ? *profile_.nmi_cause : line, true, 0);
  }
  pc_ = destination(line);
  mode_ = Mode::machine;
  fetch_window_ = {};
}

}  // namespace rvscout
