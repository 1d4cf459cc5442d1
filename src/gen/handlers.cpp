// The trap handler and the debug handler.
#include "gen/binding.hpp"

namespace rvscout {
namespace {

// The handler resumes four bytes after an exception, with two exceptions: a fetch that faults
// resumes at the link register, and an `ecall` from user mode resumes in machine mode. An
// interrupt is acknowledged and leaves the program as it was.
class Handler {
 public:
  explicit Handler(Binding& b) : b_(b), op_(b.basics), layout_(b.layout), t_(b.layout.temporary) {}

  void write() {
    constexpr std::size_t kVectors = 32;
    const bool table = layout_.vectored && b_.setting.interrupts;
    if (table) code_.resize(kVectors);
    const std::size_t entry = code_.size();
    read(csr::mtval);
    read(csr::mcause);
    const std::size_t to_interrupt = b_.setting.interrupts ? add({op_.blt, 0, t_, 0}) : 0;
    write_exception();
    if (b_.setting.interrupts) {
      const std::size_t vectored_entry = code_.size();
      if (table) read(csr::mcause);
      aim(to_interrupt, code_.size());
      write_interrupt();
      if (table) write_table(entry, vectored_entry);
    }
    if (table && b_.setting.nmi) write_nmi();
    place(layout_.handler);
  }

  // It disarms the trigger, which would otherwise fire again at once, and then follows its orders.
  void write_debug() {
    const auto with_bits = [](u64 bits, u16 number) { return static_cast<i64>(bits) << 12 | number; };
    write(csr::dscratch0, t_);
    read(csr::dpc);
    add({op_.csrrci, t_, 0, 0, with_bits(dcsr::kStep, csr::dcsr)});
    add({op_.sw, 0, layout_.pointer, 0, Layout::kAcknowledge});
    if (b_.profile.debug->trigger) {
      add({op_.csrrci, t_, 0, 0, with_bits(kTriggerOnExecute, csr::tdata1)});
      add({op_.load, t_, layout_.pointer, 0, Layout::kTrigger});
      add({op_.beq, 0, t_, 0, 16});
      add({op_.store, 0, layout_.pointer, 0, Layout::kTrigger});
      write(csr::tdata2, t_);
      add({op_.csrrsi, 0, 0, 0, with_bits(kTriggerOnExecute, csr::tdata1)});
    }
    add({op_.load, t_, layout_.pointer, 0, Layout::kSteps});
    add({op_.beq, 0, t_, 0, 16});
    add({op_.addi, t_, t_, 0, -1});
    add({op_.store, 0, layout_.pointer, t_, Layout::kSteps});
    add({op_.csrrsi, 0, 0, 0, with_bits(dcsr::kStep, csr::dcsr)});
    read(csr::dscratch0);
    add({b_.profile.set().find("dret")});
    place({b_.profile.debug->halt_address, Layout::kDebugHandlerSize});
  }

 private:
  void place(Region room) {
    if (4 * code_.size() > room.size) throw std::logic_error("the handler outgrew its room");
    for (std::size_t i = 0; i < code_.size(); ++i) {
      if (code_[i].op != nullptr) b_.emitter.put(room.base + 4 * i, code_[i].encode(), 4, Content::frame);
    }
  }

  // It can strike inside the other handlers, so it saves their register.
  void write_nmi() {
    code_[*b_.profile.nmi_cause] = {op_.jal};
    aim(*b_.profile.nmi_cause, code_.size());
    add({op_.store, 0, layout_.pointer, t_, Layout::kSavedTemporary});
    read(csr::mepc);
    read(csr::mcause);
    add({op_.sw, 0, layout_.pointer, 0, Layout::kAcknowledge});
    add({op_.load, t_, layout_.pointer, 0, Layout::kSavedTemporary});
    add({op_.mret});
  }

  std::size_t add(const Instruction& instruction) {
    code_.push_back(instruction);
    return code_.size() - 1;
  }
  void aim(std::size_t from, std::size_t to) { code_[from].imm = 4 * static_cast<i64>(to - from); }
  void read(u16 number) {
    if (b_.profile.find_csr(number) != nullptr) add({op_.csrrs, t_, 0, 0, number});
  }
  void write(u16 number, u8 reg) { add({op_.csrrw, 0, reg, 0, number}); }
  // The temporary holds what was read from that CSR.
  void fold(u16 number) {
    const bool open = b_.profile.result_is_open(Instruction{op_.csrrs, t_, 0, 0, number}.encode());
    if (layout_.signature != 0 && !open) add({op_.add, layout_.signature, layout_.signature, t_});
  }

  void write_table(std::size_t exception_entry, std::size_t interrupt_entry) {
    code_[0] = {op_.jal};
    aim(0, exception_entry);
    for (const u8 line : b_.profile.interrupts) {
      code_[line] = {op_.jal};
      aim(line, interrupt_entry);
    }
  }

  // Entered with the cause in the temporary.
  void write_exception() {
    fold(csr::mcause);
    const bool fetch_faults = b_.guarded.exists();
    if (fetch_faults || b_.profile.user_mode) add({op_.addi, t_, t_, 0, -i64{index_of(Cause::fetch_fault)}});
    const std::size_t to_fetch_fault = fetch_faults ? add({op_.beq, 0, t_, 0}) : 0;
    if (b_.profile.user_mode) {
      add({op_.addi, t_, t_, 0, i64{index_of(Cause::fetch_fault)} - i64{index_of(Cause::user_ecall)}});
      add({op_.bne, 0, t_, 0, 16});
      add({op_.addi, t_, 0, 0, index_of(Mode::machine)});
      add({op_.slli, t_, t_, 0, mstatus::kMppShift});
      add({op_.csrrs, 0, t_, 0, csr::mstatus});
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
    aim(to_fetch_fault, code_.size());
    add({op_.csrrw, t_, layout_.link, 0, csr::mepc});
    fold(csr::mepc);
    add({op_.mret});
  }

  void write_interrupt() {
    add({op_.sw, 0, layout_.pointer, t_, Layout::kAcknowledge});
    if (b_.setting.nested) {
      // One level deep: the saved PC, made odd, also says that we are inside.
      const i64 enable = static_cast<i64>(mstatus::kMie) << 12 | csr::mstatus;
      add({op_.load, t_, layout_.pointer, 0, Layout::kSavedPc});
      const std::size_t to_return = add({op_.bne, 0, t_, 0});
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
      aim(to_return, code_.size());
    } else {
      read(csr::mepc);
    }
    add({op_.mret});
  }

  Binding& b_;
  const Basics& op_;
  const Layout& layout_;
  u8 t_;
  std::vector<Instruction> code_;
};

}  // namespace

void write_handlers(Binding& b) {
  Handler(b).write();
  if (b.setting.halts) Handler(b).write_debug();
}

}  // namespace rvscout
