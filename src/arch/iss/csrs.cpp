#include "arch/iss/csrs.hpp"

namespace rvscout {
namespace {

unsigned half_shift(u16 counter) { return (counter & csr::kHighHalf) != 0 ? 32 : 0; }

bool is_supported_mpp(u64 status) {
  const u64 mpp = status & mstatus::kMpp;
  return mpp == 0 || mpp == mstatus::kMpp;
}

// Nothing is delegated, so machine mode takes every trap.
const TrapMode& taker_of(const Trap& /*trap*/) { return trap_mode(Mode::machine); }

}  // namespace

Csrs::Csrs(const Profile& profile) : profile_(&profile), word_(profile.isa.xlen / 8) { reset(); }

void Csrs::reset() {
  values_.resize(profile_->csrs().size());
  for (std::size_t i = 0; i < values_.size(); ++i) {
    const CsrSpec& spec = profile_->csrs()[i];
    values_[i] = {spec.reset, spec.unknown};
  }
  instret_ = {0, ~u64{0}};
  for (const u16 number : {u16{csr::minstret}, u16{csr::minstret + csr::kHighHalf}}) {
    if (const CsrSpec* spec = profile_->find_csr(number)) store(number, {spec->reset, spec->unknown});
  }
  status_ = stored(csr::mstatus).bits;
  halted_ = stepping_ = false;
  trigger_.reset();
  counting_ = has_bit(stored(csr::mcountinhibit).bits, 2) ? 0 : 1;
  rebuild_pmp();
}

bool Csrs::permits(u16 number, bool write, Mode mode) const {
  if (profile_->find_csr(number) == nullptr || (write && csr::is_read_only(number))) return false;
  if (mode == Mode::machine) return halted_ || !csr::needs_debug_mode(number);
  if (csr::is_user_counter(number)) return has_bit((*this)[csr::mcounteren], number % 32);
  return !csr::needs_machine_mode(number);
}

Csrs::Value Csrs::stored(u16 number) const {
  const u16 index = profile_->csr_index(number);
  if (index == Profile::kAbsent) return {};
  if (!is_instret(number)) return values_[index];
  const u64 all = profile_->isa.mask();
  return {instret_.bits >> half_shift(number) & all, instret_.unknown >> half_shift(number) & all};
}

void Csrs::store(u16 number, Value value) {
  if (is_instret(number)) {
    const unsigned shift = half_shift(number);
    const u64 others = ~(profile_->isa.mask() << shift);
    // Counting spreads doubt from any bit to its half, and from the low half to the high.
    if (value.unknown != 0) value.unknown = profile_->isa.mask();
    if (has_bit(instret_.unknown, 0)) instret_.unknown = ~u64{0};
    instret_ = {(instret_.bits & others) | value.bits << shift, (instret_.unknown & others) | value.unknown << shift};
    return;
  }
  Value& slot = values_[profile_->csr_index(number)];
  if (number == csr::mcountinhibit) {
    // Cores differ on whether the instruction that starts or stops the count is itself counted.
    if (has_bit(slot.unknown | (slot.bits ^ value.bits), 2)) instret_.unknown = ~u64{0};
    counting_ = has_bit(value.bits, 2) ? 0 : 1;
  }
  slot = value;
  // The user's copy of a counter shows the machine's.
  if (csr::is_counter(number) && !csr::is_user_counter(number)) {
    const u16 copy = profile_->csr_index(number - csr::mcycle + csr::cycle);
    if (copy != Profile::kAbsent && profile_->csrs()[copy].from_core) values_[copy].bits = value.bits;
  }
  if (number == csr::mstatus) status_ = value.bits;
  if (number == csr::dcsr) stepping_ = (value.bits & dcsr::kStep) != 0;
  if (csr::is_trigger(number)) {
    trigger_ =
        (stored(csr::tdata1).bits & kTriggerOnExecute) != 0 ? std::optional(stored(csr::tdata2).bits) : std::nullopt;
  }
  if (csr::is_pmpcfg(number) || csr::is_pmpaddr(number)) rebuild_pmp();
}

Csrs::Value Csrs::read(u16 number) const {
  const CsrSpec* spec = profile_->find_csr(number);
  if (spec == nullptr) return {};
  Value value = stored(number);
  if (csr::is_pmpaddr(number)) value.bits = read_pmp_address(number - csr::pmpaddr0, value.bits) & spec->writable;
  const bool count_in_doubt =
      is_instret(number) && (has_bit(stored(csr::mcountinhibit).unknown, 2) || has_bit(instret_.unknown, 0));
  if (spec->from_core || count_in_doubt) value.unknown = profile_->isa.mask();
  return value;
}

void Csrs::write(u16 number, u64 value, u64 selected) {
  const CsrSpec* spec = profile_->find_csr(number);
  if (spec == nullptr) return;
  const Value old = stored(number);
  const u64 changed = selected & spec->writable & unlocked_bits(number);
  Value next{(old.bits & ~changed) | (value & changed), old.unknown & ~changed};
  if (csr::is_pmpcfg(number)) next.bits = legal_pmp_configs(next.bits);
  if (number == csr::mstatus && (!is_supported_mpp(next.bits) || (next.unknown & mstatus::kMpp) != 0)) {
    // The core may put any mode that it supports in its place.
    next = {(next.bits & ~mstatus::kMpp) | (old.bits & mstatus::kMpp), next.unknown | mstatus::kMpp};
  }
  store(number, next);
}

void Csrs::modify(u16 number, Action action, u64 operand) {
  if (action == Action::csr_write) return write(number, operand);
  // Known bits are written back as they read, which matters where the PMP grain hides some.
  const Value old = read(number);
  write(number, action == Action::csr_set ? old.bits | operand : old.bits & ~operand, operand | ~old.unknown);
}

void Csrs::adopt(u16 number, u64 value) {
  const bool impossible_mpp = number == csr::mstatus && !is_supported_mpp(value);
  const u64 taken = read(number).unknown & ~(impossible_mpp ? mstatus::kMpp : 0);
  store(number, {(stored(number).bits & ~taken) | (value & taken), 0});
}

void Csrs::leave_open(u16 number, u64 bits) {
  if (const CsrSpec* spec = profile_->find_csr(number))
    store(number, {stored(number).bits,
                   stored(number).unknown | (bits & (is_instret(number) ? profile_->isa.mask() : spec->writable))});
}

u64 Csrs::handler_address(const Trap& trap) const {
  const u64 vector = stored(taker_of(trap).xtvec).bits;
  const bool is_vectored = has_bit(vector, 0);
  return (align_down(vector, 4) + (trap.is_interrupt && is_vectored ? 4 * trap.code : 0)) & profile_->isa.mask();
}

Mode Csrs::enter_trap(const Trap& trap, u64 pc, Mode from) {
  const TrapMode& x = taker_of(trap);
  write(x.xepc, pc);
  write(x.xcause, (trap.is_interrupt ? bit(profile_->isa.xlen - 1) : 0) | trap.code);
  write(x.xtval, trap.value);
  const u64 previous_enable = (status_ & x.xie) != 0 ? x.xpie : 0;
  write(csr::mstatus, previous_enable | index_of(from) << std::countr_zero(x.xpp), x.xie | x.xpie | x.xpp);
  return x.mode;
}

Mode Csrs::leave_trap(Mode from) {
  const TrapMode& x = trap_mode(from);
  const auto previous = static_cast<Mode>((status_ & x.xpp) >> std::countr_zero(x.xpp));
  const Mode mode = previous == Mode::user && profile_->user_mode ? Mode::user : Mode::machine;
  const u64 enable = (status_ & x.xpie) != 0 ? x.xie : 0;
  write(csr::mstatus, enable | x.xpie, x.xie | x.xpie | x.xpp | (mode != Mode::machine ? mstatus::kMprv : 0));
  return mode;
}

void Csrs::halt(u64 pc, Mode mode, HaltCause cause) {
  halted_ = true;
  write(csr::dpc, pc);
  write(csr::dcsr, index_of(mode), dcsr::kPrv);
  set_halt_cause(cause);
}

void Csrs::set_halt_cause(HaltCause cause) {
  const Value old = stored(csr::dcsr);
  store(csr::dcsr, {(old.bits & ~dcsr::kCause) | index_of(cause) << dcsr::kCauseShift, old.unknown});
}

Mode Csrs::resume() {
  halted_ = false;
  return (stored(csr::dcsr).bits & dcsr::kPrv) == 0 ? Mode::user : Mode::machine;
}

u8 Csrs::pmp_config(unsigned entry) const {
  return entry < profile_->pmp_entries ? stored(pmp_config_number(entry)).bits >> pmp_config_shift(entry) : 0;
}

u64 Csrs::unlocked_bits(u16 number) const {
  using namespace pmpcfg;
  if (csr::is_pmpaddr(number)) {
    const unsigned entry = number - csr::pmpaddr0;
    const bool bounds_next = (pmp_config(entry + 1) & (kLock | kMatching)) == (kLock | kTor);
    return (pmp_config(entry) & kLock) != 0 || bounds_next ? 0 : ~u64{0};
  }
  if (csr::is_trigger(number) && profile_->debug && !halted_) return 0;
  if (!csr::is_pmpcfg(number)) return ~u64{0};
  const u64 locks = (stored(number).bits & 0x8080808080808080) >> 7;
  return ~(locks * 0xff);
}

u64 Csrs::legal_pmp_configs(u64 value) const {
  constexpr u64 kEachByte = 0x0101010101010101;
  value &= ~((~value & kEachByte * kRead) << 1);  // no W without R
  if (profile_->pmp_grain > 4) value |= (value & kEachByte * pmpcfg::kNa4) >> 1;
  return value;
}

u64 Csrs::read_pmp_address(unsigned entry, u64 stored) const {
  const u64 below_grain = profile_->pmp_grain / 4 - 1;
  return (pmp_config(entry) & pmpcfg::kNa4) != 0 ? stored | below_grain >> 1 : stored & ~below_grain;
}

void Csrs::rebuild_pmp() {
  ++pmp_changes_;
  pmp_rules_.clear();
  for (unsigned entry = 0; entry < profile_->pmp_entries; ++entry) {
    const u8 config = pmp_config(entry);
    if ((config & pmpcfg::kMatching) == pmpcfg::kOff) continue;
    const u64 previous = entry == 0 ? 0 : stored(csr::pmpaddr0 + entry - 1).bits;
    const Region region =
        pmp_region(config, (*this)[csr::pmpaddr0 + entry], align_down(previous, profile_->pmp_grain / 4));
    pmp_rules_.push_back({region, config, static_cast<u8>(entry)});
  }
}

}  // namespace rvscout
