#include "gen/binding.hpp"

namespace rvscout {

Binding::Binding(const Profile& core, const Constraints& limits, const Drafter& menu)
    : profile(core),
      constraints(limits),
      drafter(menu),
      short_nop(if_allowed(core.set().find("c.nop"))),
      emitter(core),
      short_branch(if_allowed(core.set().find("c.bnez"))),
      short_return(if_allowed(core.set().find("c.jr"))),
      trial(core) {
  for (const Op& op : core.set().ops()) {
    doubtful.push_back(op.cls == Class::custom ||
                       std::ranges::any_of(core.waivers, [&](const Waiver& waiver) { return waiver.concerns(&op); }));
    if (!drafter.allows(op)) continue;
    const bool computes = op.action == Action::compute;
    const bool loads_register =
        (op.action == Action::load || op.name.starts_with("amoor")) && op.bytes == core.isa.xlen / 8;
    const bool reads_csr = &op == basics.csrrs && core.machine_mode;
    const bool open = is_open(op, op.match | (reads_csr ? u32{csr::mscratch} << 20 : 0));
    if (!op.compressed() && !open && (computes || loads_register || reads_csr))
      producers[index_of(op.cls)].push_back(&op);
  }
}

u8 Binding::finish(Instruction instruction, const Item& item) {
  return registers.choose_destination(instruction, item.d, rng) ? emit_result(instruction) : 0;
}

u8 Binding::emit_result(const Instruction& instruction) {
  const u32 bits = instruction.encode();
  // A loop's next turn might read a result that comes from the core.
  const bool open = is_open(*instruction.op, bits);
  if ((open && loop) || is_avoided(*instruction.op, bits)) return 0;
  emitter.emit_bits(bits);
  if (open) emitter.forget(instruction.rd);
  registers.note_result(instruction.rd);
  return instruction.rd;
}

}  // namespace rvscout
