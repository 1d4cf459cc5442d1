// The code around a program's packets: its start and its end.
#include "base/error.hpp"
#include "gen/binding.hpp"
#include "gen/labelled_code.hpp"

namespace rvscout {
namespace {

void emit_user_startup(Binding& b) {
  const std::vector<u8>& code = b.constraints.startup;
  if (code.empty()) return;
  b.emitter.place_bytes(code);
  if (!b.emitter.try_run()) {
    throw InputError("the start-up code never falls through its end: the reference model is left at {:#x}",
                     b.hart.pc());
  }
  if (b.hart.mode() != Mode::machine) throw InputError("the start-up code must end in machine mode");
  b.emitter.known = 1;
  for (unsigned entry = 0; entry < b.profile.pmp_entries; ++entry) {
    b.startup_locks_pmp = b.startup_locks_pmp || (b.hart.csrs().pmp_config(entry) & pmpcfg::kLock) != 0;
  }
}

// Reset leaves most CSRs open, so each one that the path depends on is written.
void emit_machine_setup(Binding& b) {
  const Layout& layout = b.layout;
  const Profile& profile = b.profile;
  const auto set = [&](u16 number, u64 value) {
    if (profile.find_csr(number) != nullptr) write_csr(b, b.basics.csrrw, number, value);
  };
  write_handlers(b);
  if (profile.find_csr(csr::mtvec)->writable != 0) set(csr::mtvec, layout.handler.base | (layout.vectored ? 1 : 0));
  // Writing `mcountinhibit` lets `minstret` be predicted.
  const CsrSpec* inhibit = profile.find_csr(csr::mcountinhibit);
  if (inhibit != nullptr && inhibit->use == CsrUse::write)
    set(csr::mcountinhibit, b.rng.one_in(4) ? b.rng.below(8) : 0);
  if (profile.user_mode) set(csr::mcounteren, b.rng.next() & 0x1f);
  if (profile.pmp_entries != 0) {
    const Csrs& csrs = b.hart.csrs();
    const unsigned background = layout.background_entry;
    set(csr::pmpaddr0 + background, napot_address(layout.background));
    for (unsigned entry = 0; entry < profile.pmp_entries; entry += profile.isa.xlen / 8) {
      const u16 number = csrs.pmp_config_number(entry);
      const u64 open = u64{pmpcfg::kNapot | kAnyAccess} << csrs.pmp_config_shift(background);
      set(number, number == csrs.pmp_config_number(background) ? open : 0);
    }
  }
  if (b.setting.interrupts) {
    b.emitter.constant(layout.pointer, layout.block.base);
    set(csr::mie, b.rng.one_in(4) ? b.rng.next() & profile.interrupt_mask() : profile.interrupt_mask());
  }
  if (profile.user_mode) set(csr::mstatus, mstatus::kMpp);
}

// Emits a routine in one piece, so that its branches land where they should.
void emit_routine(Emitter& emitter, const LabelledCode& routine) {
  const std::vector<Instruction> code = routine.resolved();
  emitter.reserve(LabelledCode::kInstructionBytes * (code.size() + 1));
  for (const Instruction& instruction : code) emitter.emit(instruction);
}

void fold_stored_memory(Binding& b, u8 pointer, u8 end, u8 word) {
  Emitter& emitter = b.emitter;
  LabelledCode loop;
  const LabelledCode::Label next_word = loop.label();
  loop.define(next_word);
  loop.add({b.basics.load, word, pointer});
  loop.add({b.basics.add, b.layout.signature, b.layout.signature, word});
  loop.add({b.basics.addi, pointer, pointer, 0, b.basics.load->bytes});
  loop.add({b.basics.bne, 0, pointer, end}, next_word);
  for (const DataPool::Block& block : b.data.blocks()) {
    if (!block.stored_to) continue;
    emitter.constant(pointer, block.address);
    emitter.emit({b.basics.addi, end, pointer, 0, DataPool::kBlockSize});
    emit_routine(emitter, loop);
  }
}

// Leaves 1 in `result` if the signature is right, and 3 (test 1 failed) if not.
void emit_verdict(Binding& b, u8 result, u8 other) {
  Emitter& emitter = b.emitter;
  emitter.constant(other, b.hart.reg(b.layout.signature));
  emitter.emit({b.basics.addi, result, 0, 0, 3});
  LabelledCode check;
  const LabelledCode::Label wrong = check.label();
  check.add({b.basics.bne, 0, other, b.layout.signature}, wrong);
  check.add({b.basics.addi, result, 0, 0, 1});
  check.define(wrong);
  emit_routine(emitter, check);
}

}  // namespace

void emit_start(Binding& b) {
  const Region block = b.layout.block;
  b.emitter.program.tohost = block.base;
  for (i64 offset = 0; offset < Layout::kDump; offset += 8) b.emitter.put(block.base + offset, 0, 8, Content::data);
  emit_user_startup(b);
  if (b.layout.signature != 0) b.emitter.constant(b.layout.signature, 0);
  if (b.profile.machine_mode) emit_machine_setup(b);
}

// Rotating the signature keeps equal errors in different packets from cancelling.
void emit_packet_end(Binding& b) {
  const u8 signature = b.layout.signature;
  if (signature == 0) return;
  b.registers.fold_all();
  const u8 top = b.registers.take(~0U, b.rng);
  b.emitter.emit({b.basics.srli, top, signature, 0, b.profile.isa.xlen - 1});
  b.emitter.emit({b.basics.slli, signature, signature, 0, 1});
  b.emitter.emit({b.basics.add, signature, signature, top});
  b.registers.end_item();
}

void emit_end(Binding& b) {
  Emitter& emitter = b.emitter;
  enter_machine_mode(b);
  if (b.setting.interrupts) emitter.emit({b.basics.csrrw, 0, 0, 0, csr::mie});
  const u8 block = b.setting.interrupts ? b.layout.pointer : b.registers.load(~0U, b.layout.block.base, b.rng);
  // The trace port may not tell the truth about the register file, so the bus shows it too.
  const u32 dumped = b.layout.signature != 0 ? 0 : b.registers.readable() & ~1U;
  for (u8 reg = 0; reg < 32; ++reg) {
    if (has_bit(dumped, reg)) emitter.emit({b.basics.store, 0, block, reg, Layout::kDump + i64{8} * reg});
  }
  const u8 result = b.registers.take(~0U, b.rng);
  if (b.layout.signature != 0) {
    const u8 other = b.registers.take(~0U, b.rng);
    fold_stored_memory(b, result, other, b.registers.take(~0U, b.rng));
    emit_verdict(b, result, other);
  } else {
    emitter.emit({b.basics.addi, result, 0, 0, 1});
  }
  // QEMU acts on the second half of `tohost`.
  emitter.reserve(16);
  emitter.emit({b.basics.sw, 0, block, result, 0});
  emitter.place(Instruction{b.basics.sw, 0, block, 0, 4}.encode());
  emitter.place(Instruction{b.basics.jal}.encode());
}

}  // namespace rvscout
