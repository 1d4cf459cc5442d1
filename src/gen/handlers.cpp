// The trap handler and the debug handler.
#include <algorithm>

#include "gen/binding.hpp"
#include "gen/labelled_code.hpp"

namespace rvscout {
namespace {

// The handler resumes four bytes after an exception, except in two cases: a fetch that faults
// resumes at the link register, and an `ecall` from user mode resumes in machine mode. An
// interrupt is acknowledged and leaves the program as it was.
class Handler {
 public:
  explicit Handler(Binding& b) : b_(b), op_(b.basics), layout_(b.layout), t_(b.layout.temporary) {}

  void write() {
    const bool table = layout_.vectored && b_.setting.interrupts;
    const Entries entries{code_.label(), code_.label(), code_.label()};
    const Label interrupt = code_.label();
    if (table) write_table(entries);
    code_.define(entries.trap);
    read(csr::mtval);
    read(csr::mcause);
    if (b_.setting.interrupts) add({op_.blt, 0, t_, 0}, interrupt);
    write_exception();
    if (b_.setting.interrupts) {
      code_.define(entries.vectored_interrupt);
      if (table) read(csr::mcause);
      code_.define(interrupt);
      write_interrupt();
    }
    if (table && b_.setting.nmi) {
      code_.define(entries.nmi);
      write_nmi();
    }
    place(layout_.handler);
  }

  // The debug handler disarms the trigger, which would otherwise fire again at once, and then follows its orders.
  void write_debug() {
    write(csr::dscratch0, t_);
    read(csr::dpc);
    add({op_.csrrci, t_, 0, 0, with_bits(dcsr::kStep, csr::dcsr)});
    add({op_.sw, 0, layout_.pointer, 0, Layout::kAcknowledge});
    if (b_.profile.debug->trigger) {
      add({op_.csrrci, t_, 0, 0, with_bits(kTriggerOnExecute, csr::tdata1)});
      add({op_.load, t_, layout_.pointer, 0, Layout::kTrigger});
      const Label no_trigger = code_.label();
      add({op_.beq, 0, t_, 0}, no_trigger);
      add({op_.store, 0, layout_.pointer, 0, Layout::kTrigger});
      write(csr::tdata2, t_);
      add({op_.csrrsi, 0, 0, 0, with_bits(kTriggerOnExecute, csr::tdata1)});
      code_.define(no_trigger);
    }
    add({op_.load, t_, layout_.pointer, 0, Layout::kSteps});
    const Label no_steps = code_.label();
    add({op_.beq, 0, t_, 0}, no_steps);
    add({op_.addi, t_, t_, 0, -1});
    add({op_.store, 0, layout_.pointer, t_, Layout::kSteps});
    add({op_.csrrsi, 0, 0, 0, with_bits(dcsr::kStep, csr::dcsr)});
    code_.define(no_steps);
    read(csr::dscratch0);
    add({b_.profile.set().find("dret")});
    place({b_.profile.debug->halt_address, Layout::kDebugHandlerSize});
  }

 private:
  using Label = LabelledCode::Label;
  // The places to which the vector table jumps.
  struct Entries {
    Label trap;
    Label vectored_interrupt;
    Label nmi;
  };

  // The immediate of an instruction such as `csrrsi`, which holds the bits to change above the CSR's number.
  static i64 with_bits(u64 bits, u16 number) { return static_cast<i64>(bits) << 12 | number; }

  void place(Region room) {
    const std::vector<Instruction> code = code_.resolved();
    if (4 * code.size() > room.size) throw std::logic_error("the handler outgrew its room");
    for (std::size_t i = 0; i < code.size(); ++i) {
      if (code[i].op != nullptr) b_.emitter.put(room.base + 4 * i, code[i].encode(), 4, Content::frame);
    }
  }

  // An NMI can strike inside the other handlers, so its handler saves their register.
  void write_nmi() {
    add({op_.store, 0, layout_.pointer, t_, Layout::kSavedTemporary});
    read(csr::mepc);
    read(csr::mcause);
    add({op_.sw, 0, layout_.pointer, 0, Layout::kAcknowledge});
    add({op_.load, t_, layout_.pointer, 0, Layout::kSavedTemporary});
    add({op_.mret});
  }

  void add(const Instruction& instruction) { code_.add(instruction); }
  void add(const Instruction& instruction, Label target) { code_.add(instruction, target); }
  void read(u16 number) {
    if (b_.profile.find_csr(number) != nullptr) add({op_.csrrs, t_, 0, 0, number});
  }
  void write(u16 number, u8 reg) { add({op_.csrrw, 0, reg, 0, number}); }
  // Adds the temporary, which holds what was read from this CSR, to the signature.
  void fold(u16 number) {
    const bool open = b_.profile.result_is_open(Instruction{op_.csrrs, t_, 0, 0, number}.encode());
    if (layout_.signature != 0 && !open) add({op_.add, layout_.signature, layout_.signature, t_});
  }

  void write_table(const Entries& entries) {
    constexpr unsigned kVectors = 32;
    for (unsigned cause = 0; cause < kVectors; ++cause) {
      if (b_.setting.nmi && b_.profile.nmi_cause == cause) {
        add({op_.jal}, entries.nmi);
      } else if (std::ranges::count(b_.profile.interrupts, cause) != 0) {
        add({op_.jal}, entries.vectored_interrupt);
      } else if (cause == 0) {
        add({op_.jal}, entries.trap);
      } else {
        code_.skip();
      }
    }
  }

  // This code is entered with the cause in the temporary.
  void write_exception() {
    fold(csr::mcause);
    const bool fetch_faults = b_.guarded.exists();
    if (fetch_faults || b_.profile.user_mode) add({op_.addi, t_, t_, 0, -i64{index_of(Cause::fetch_fault)}});
    const Label fetch_fault = code_.label();
    if (fetch_faults) add({op_.beq, 0, t_, 0}, fetch_fault);
    if (b_.profile.user_mode) {
      add({op_.addi, t_, t_, 0, i64{index_of(Cause::fetch_fault)} - i64{index_of(Cause::user_ecall)}});
      const Label keep_mode = code_.label();
      add({op_.bne, 0, t_, 0}, keep_mode);
      add({op_.addi, t_, 0, 0, index_of(Mode::machine)});
      add({op_.slli, t_, t_, 0, mstatus::kMppShift});
      add({op_.csrrs, 0, t_, 0, csr::mstatus});
      code_.define(keep_mode);
    }
    read(csr::mepc);
    fold(csr::mepc);
    add({op_.addi, t_, t_, 0, 4});
    write(csr::mepc, t_);
    if (layout_.signature != 0 && b_.profile.find_csr(csr::mtval) != nullptr &&
        b_.profile.find_csr(csr::mtval)->use != CsrUse::none) {
      read(csr::mtval);
      fold(csr::mtval);
    }
    add({op_.mret});
    if (!fetch_faults) return;
    code_.define(fetch_fault);
    add({op_.csrrw, t_, layout_.link, 0, csr::mepc});
    fold(csr::mepc);
    add({op_.mret});
  }

  void write_interrupt() {
    add({op_.sw, 0, layout_.pointer, t_, Layout::kAcknowledge});
    if (b_.setting.nested) {
      // Interrupts nest one level deep. The saved PC is made odd, so that it is never zero while the
      // outer handler runs.
      const i64 enable = with_bits(mstatus::kMie, csr::mstatus);
      add({op_.load, t_, layout_.pointer, 0, Layout::kSavedPc});
      const Label done = code_.label();
      add({op_.bne, 0, t_, 0}, done);
      read(csr::mepc);
      add({op_.addi, t_, t_, 0, 1});
      add({op_.store, 0, layout_.pointer, t_, Layout::kSavedPc});
      add({op_.csrrsi, t_, 0, 0, csr::mstatus});
      add({op_.store, 0, layout_.pointer, t_, Layout::kSavedStatus});
      add({op_.csrrsi, 0, 0, 0, enable});
      add({op_.addi});
      add({op_.csrrci, 0, 0, 0, enable});
      add({op_.load, t_, layout_.pointer, 0, Layout::kSavedStatus});
      write(csr::mstatus, t_);
      add({op_.load, t_, layout_.pointer, 0, Layout::kSavedPc});
      add({op_.addi, t_, t_, 0, -1});
      write(csr::mepc, t_);
      add({op_.store, 0, layout_.pointer, 0, Layout::kSavedPc});
      code_.define(done);
    } else {
      read(csr::mepc);
    }
    add({op_.mret});
  }

  Binding& b_;
  const Basics& op_;
  const Layout& layout_;
  u8 t_;
  LabelledCode code_;
};

}  // namespace

void write_handlers(Binding& b) {
  Handler(b).write();
  if (b.setting.halts) Handler(b).write_debug();
}

}  // namespace rvscout
