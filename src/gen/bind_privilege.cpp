// Mode changes, `wfi`, interrupts and halt requests.
//
// An interrupt may come between any two instructions. It leaves mepc, mcause, mtval, MPIE and MPP
// changed, so the program relies on those only while interrupts are off.
#include "gen/binding.hpp"

namespace rvscout {

using namespace mstatus;

void enter_machine_mode(Binding& b) {
  if (b.hart.mode() == Mode::user) b.emitter.emit({b.basics.ecall});
}

bool status_is_safe(const Binding& b, Action action) {
  const Csrs::Value status = b.trial.read(csr::mstatus);
  if ((status.bits & kMprv) == 0) return true;
  // MPRV makes loads and stores follow MPP, and a return from an interrupt sets MPP to user.
  if ((status.unknown & kMpp) != 0) return false;
  const bool could_change = (status.bits & kMie) != 0 && (status.bits & kMpp) != 0;
  return !b.setting.interrupts || (action == Action::csr_write && !could_change);
}

void bind_mode(Binding& b, const Item& item) {
  if (b.hart.mode() == Mode::user && b.profile.traps_illegal() && b.rng.one_in(4)) {
    return b.emitter.emit({b.basics.mret});
  }
  enter_machine_mode(b);
  const bool to_user = item.has(Knob::user) && b.profile.user_mode;
  const u64 others = b.rng.next() & b.profile.find_csr(csr::mstatus)->writable & (kMpie | kMprv | kTw);
  const auto target = choose_indirect_target(b, item);
  if (!target) return;
  write_csr(b, b.basics.csrrw, csr::mstatus, (to_user ? 0 : kMpp) | others);
  b.emitter.emit({b.basics.csrrw, 0, deliver(b, ~0U, target->base, item), 0, csr::mepc});
  b.emitter.transfer({b.basics.mret}, *target);
}

void bind_wait(Binding& b, const Item& item) {
  Schedule& schedule = b.emitter.program.schedule;
  if (!b.setting.interrupts) return;
  const bool would_trap = b.hart.mode() == Mode::user && (b.hart.csrs().status() & kTw) != 0;
  if (!has_bit(b.hart.csrs()[csr::mie], schedule.wake_line) || (would_trap && !b.profile.traps_illegal())) {
    enter_machine_mode(b);
    write_csr(b, b.basics.csrrs, csr::mie, bit(schedule.wake_line));
  }
  b.emitter.emit({&b.op_of(item)});
  schedule.wakes += 2;
}

// The debug handler finds its orders in the private block.
void bind_halt(Binding& b, const Item& item) {
  if (!b.setting.halts) return;
  const auto order = [&](i64 offset, u64 value) {
    b.emitter.emit({b.basics.store, 0, b.layout.pointer, b.registers.load(~0U, value, b.rng), offset});
  };
  if (item.has(Knob::step)) order(Layout::kSteps, b.rng.between(1, 6));
  if (item.has(Knob::trigger) && b.profile.debug->trigger) {
    const u64 soon = b.emitter.cursor() + b.profile.isa.alignment() * b.rng.between(4, 40);
    order(Layout::kTrigger, b.rng.one_in(8) ? b.layout.handler.base : soon);
  }
  const auto delay = static_cast<u8>(b.rng.below(b.rng.one_in(2) ? 48 : 8));
  b.emitter.program.schedule.cues.push_back({Cue::Kind::interrupt, b.emitter.cursor(), {}, kHaltLine, delay});
}

void prepare_interrupt(Binding& b) {
  if (b.loop || b.hart.mode() == Mode::user || b.rng.one_in(8)) return;
  if (b.hart.csrs()[csr::mie] == 0) write_csr(b, b.basics.csrrs, csr::mie, b.profile.interrupt_mask());
  const u64 status = b.hart.csrs().status();
  const bool follows_machine_mpp = (status & kMprv) != 0 && (status & kMpp) != 0;
  if ((status & kMie) == 0 && !follows_machine_mpp) {
    b.emitter.emit({b.basics.csrrsi, 0, 0, 0, static_cast<i64>(kMie) << 12 | csr::mstatus});
  }
}

void cue_interrupt(Binding& b, const Item& item) {
  Cue cue{Cue::Kind::interrupt, b.emitter.last_address()};
  for (cue.line = item.line;; cue.line = b.rng.pick(b.profile.interrupts)) {
    if (b.setting.nmi && b.rng.one_in(3)) cue.line = kNmiLine;
    cue.delay = b.rng.below(b.rng.one_in(4) ? 48 : 8);
    cue.pulse = item.has(Knob::pulse) ? b.rng.between(1, 4) : 0;
    b.emitter.program.schedule.cues.push_back(cue);
    if (!b.rng.one_in(4)) return;  // Sometimes several lines rise at once, which tests their priority.
  }
}

}  // namespace rvscout
