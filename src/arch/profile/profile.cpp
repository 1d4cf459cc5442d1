#include "arch/profile/profile.hpp"

namespace rvscout {
namespace {

u64 misa_value(const CoreOptions& core) {
  const auto letter = [](char name, bool present) { return present ? bit(name - 'a') : 0; };
  const Isa& isa = core.isa;
  return u64{isa.xlen / 32} << (isa.xlen - 2) | letter(isa.embedded ? 'e' : 'i', true) | letter('m', isa.has(Ext::m)) |
         letter('a', isa.has(Ext::a)) | letter('c', isa.has(Ext::c)) | letter('u', core.user_mode);
}

}  // namespace

Profile::Profile(CoreOptions options)
    : CoreOptions(std::move(options)), set_(std::make_shared<InstructionSet>(isa, custom_ops)) {
  csr_index_.fill(kAbsent);
  for (const u8 line : interrupts) interrupt_mask_ |= 1U << line;
  if (machine_mode) add_machine_csrs();
  add_counters();
  add_pmp_csrs();
  add_debug_csrs();
}

Profile Profile::portable(const Isa& isa) {
  CoreOptions options;
  options.isa = isa;
  options.machine_mode = isa.has(Ext::zicsr);
  // Another core may have the extension that makes an encoding legal, or a half-word target aligned.
  options.illegal_traps = false;
  options.misaligned_jumps_trap = false;
  options.wfi = false;
  Profile profile(options);
  for (CsrSpec& spec : profile.csrs_) {
    const bool shared = spec.number == csr::cycle || spec.number == csr::instret || spec.number == csr::mhartid;
    if (spec.number != csr::mscratch) spec.use = shared ? CsrUse::read : CsrUse::none;
  }
  return profile;
}

bool Profile::can_run(const Op& op) const {
  switch (op.action) {
    case Action::ecall:
    case Action::ebreak: return machine_mode;
    case Action::dret: return traps_illegal();
    case Action::mret: return machine_mode && find_csr(csr::mstatus)->use == CsrUse::write;
    case Action::wfi: return machine_mode && wfi && !interrupts.empty();
    // Without machine mode there are only counters, and `rdcycle` and its kin to read them.
    case Action::csr_write:
    case Action::csr_set:
    case Action::csr_clear: return machine_mode || (op.name == "csrrs" && !csrs_.empty());
    default: return true;
  }
}

bool Profile::result_is_open(u32 bits) const {
  const Op* op = set_->match(bits);
  Terms terms(bits);
  terms[Term::trap] = 0;
  return op->cls == Class::custom || std::ranges::any_of(waivers, [&](const Waiver& waiver) {
           return waiver.matches(op, "rd_addr", terms) || waiver.matches(op, "rd_wdata", terms);
         });
}

bool Profile::is_avoided(u32 bits) const {
  return std::ranges::any_of(waivers, [&](const Waiver& waiver) {
    return waiver.steers() && waiver.matches(set_->decode(bits).op, "trap", Terms(bits));
  });
}

void Profile::put_csr(const CsrSpec& spec) {
  u16& index = csr_index_[spec.number];
  if (index == kAbsent) {
    index = csrs_.size();
    csrs_.emplace_back();
  }
  csrs_[index] = spec;
}

void Profile::remove_csr(u16 number) {
  std::erase_if(csrs_, [&](const CsrSpec& spec) { return spec.number == number; });
  csr_index_[number] = kAbsent;
  for (std::size_t i = 0; i < csrs_.size(); ++i) csr_index_[csrs_[i].number] = i;
}

void Profile::add_machine_csrs() {
  using namespace mstatus;
  const u64 all = isa.mask();
  const auto open = [&](u16 number, u64 writable) { put_csr({number, writable, 0, writable}); };
  const auto constant = [&](u16 number, u64 value, u64 unknown) {
    put_csr({number, 0, value, unknown, false, CsrUse::read});
  };
  for (const u16 id : {csr::mvendorid, csr::marchid, csr::mimpid, csr::mhartid, csr::mconfigptr}) {
    constant(id, 0, all);
  }
  // A core with extensions that we do not model has letters that we cannot predict.
  const bool has_b = isa.extensions.has_all({Ext::zba, Ext::zbb, Ext::zbs});
  const u64 open_letters = isa.untested.empty() ? bit('x' - 'a') | (has_b ? bit('b' - 'a') : 0) : low_mask(26);
  constant(csr::misa, misa_value(*this), open_letters);

  const u64 status = kMie | kMpie | (user_mode ? kMpp | kMprv | kTw : 0);
  const u64 user_xlen = isa.xlen == 64 && user_mode ? bit(33) : 0;
  const u64 unmodelled = isa.untested.empty() ? 0 : all & ~(kMie | kMpie | kMpp | kMprv | kTw);
  put_csr({csr::mstatus, status, kMpp | user_xlen, (status & ~(kMie | kMprv)) | unmodelled});
  if (isa.xlen == 32) open(csr::mstatush, 0);
  open(csr::mtvec, all & ~u64{2});
  open(csr::mscratch, all);
  open(csr::mepc, align_down(all, isa.alignment()));
  open(csr::mcause, bit(isa.xlen - 1) | 31);
  open(csr::mtval, all);
  open(csr::mie, interrupt_mask_);
  put_csr({csr::mip, 0, 0, 0, true});
  if (user_mode) {
    constant(csr::menvcfg, 0, 1);  // FIOM may or may not be writable
    if (isa.xlen == 32) open(csr::menvcfgh, 0);
  }
}

void Profile::add_counters() {
  const u64 all = isa.mask();
  u64 implemented = 0;
  u64 visible = 0;
  for (u16 n = 0; n < 32; ++n) {
    const bool counts = n < 3 + hpm_counters;
    const bool has_user_copy = isa.has(n < 3 ? Ext::zicntr : Ext::zihpm);
    const bool has_machine_copy = machine_mode && n != 1;
    for (const u16 half : {u16{0}, csr::kHighHalf}) {
      if (half != 0 && isa.xlen == 64) continue;
      CsrSpec spec{static_cast<u16>(csr::mcycle + half + n), counts ? all : 0, 0, counts ? all : 0};
      spec.from_core = counts && n != 2;
      if (has_machine_copy) put_csr(spec);
      spec.number = csr::cycle + half + n;
      spec.writable = 0;
      spec.use = CsrUse::read;
      if (has_user_copy) put_csr(spec);
    }
    if (machine_mode && n >= 3) {
      // The platform defines the events, and so which values stick.
      put_csr({static_cast<u16>(csr::mcountinhibit + n), 0, 0, 0, counts, counts ? CsrUse::read : CsrUse::write});
    }
    if (counts && n != 1) implemented |= bit(n);
    if (counts && has_user_copy) visible |= bit(n);
  }
  if (machine_mode) put_csr({csr::mcountinhibit, implemented, 0, implemented});
  if (user_mode) put_csr({csr::mcounteren, visible, 0, visible});
}

void Profile::add_pmp_csrs() {
  if (pmp_entries == 0) return;
  const unsigned per_register = isa.xlen / 8;
  const unsigned slots = pmp_entries <= 16 ? 16 : 64;
  for (unsigned entry = 0; entry < slots; ++entry) {
    const u64 address_bits = entry < pmp_entries ? low_mask(isa.xlen == 32 ? 32 : 54) : 0;
    put_csr({static_cast<u16>(csr::pmpaddr0 + entry), address_bits, 0, address_bits});
    if (entry % per_register != 0) continue;
    const u64 present = entry < pmp_entries ? low_mask(8 * std::min(per_register, pmp_entries - entry)) : 0;
    const u64 writable = present & 0x9f9f9f9f9f9f9f9f;
    put_csr({static_cast<u16>(csr::pmpcfg0 + entry / 4), writable, 0, writable});
  }
}

void Profile::add_debug_csrs() {
  if (!debug) return;
  const u64 all = isa.mask();
  const u64 changing = dcsr::kPrv | dcsr::kStep | dcsr::kCause;
  put_csr({csr::dcsr, dcsr::kStep | (user_mode ? dcsr::kPrv : 0), dcsr::kPrv, all & ~changing});
  put_csr({csr::dpc, align_down(all, isa.alignment()), 0, all});
  for (const u16 number : {csr::dscratch0, csr::dscratch1}) put_csr({number, all, 0, all});
  if (!debug->trigger) return;
  put_csr({csr::tselect});
  put_csr({csr::tdata1, kTriggerOnExecute, 0, all & ~kTriggerOnExecute});
  put_csr({csr::tdata2, all, 0, all});
}

}  // namespace rvscout
