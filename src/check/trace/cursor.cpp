#include "check/trace/cursor.hpp"

#include "base/text.hpp"

namespace rvscout {
namespace {

bool transfers_control(const Op* op) { return op != nullptr && (op->cls == Class::jump || op->cls == Class::branch); }

bool always_traps(const Record& record, const Op* op) {
  constexpr u64 kUnimp = 0xc0001073;
  const u64 bits = record[Field::insn];
  return bits == 0 || bits == kUnimp ||
         (op != nullptr && (op->action == Action::ecall || op->action == Action::ebreak));
}

}  // namespace

Cursor::Cursor(TraceReader& reader, bool only_writes) : reader_(reader), only_writes_(only_writes) {
  reader.listen([this](const RvfiEvent& event) {
    note(event);
    return true;
  });
}

void Cursor::note(const RvfiEvent& event) {
  if (!complaint_.empty()) return;
  const auto complain = [&](std::string_view what, std::string_view text) {
    complaint_ = fmt::format("{}:{}: {}{}", source(), event.line, what, printable(text, 200));
  };
  if (event.kind == RvfiEvent::Kind::protocol) complain("the core broke a bus rule: ", event.text);
  if (event.kind == RvfiEvent::Kind::unknown) complain("a control signal was unknown: ", event.text);
  if (event.kind == RvfiEvent::Kind::end && event.why != RvfiEvent::Why::tohost) {
    complain("the program did not reach its end: ", RvfiEvent::kWhyNames.at(index_of(event.why)));
  }
}

bool Cursor::read() {
  Record& record = ring_[read_ % kRing];
  try {
    while (!over_ && reader_.next(record)) {
      const bool again =
          record.pc() == last_pc_ && last_line_ != 0 && !record.writes_register() && !traits().omits_silent;
      const bool stuck =
          again && (record.trapped() || (record.has.has(Field::insn) &&
                                         !transfers_control(widest_set(traits().xlen).decode(record[Field::insn]).op)));
      repeats_ = stuck ? repeats_ + 1 : 0;
      last_pc_ = record.pc();
      last_bits_ = record[Field::insn];
      last_line_ = record.line;
      if (!only_writes_ || record.writes_register() || record.unknown) {
        ++read_;
        return true;
      }
      ++hidden_;
    }
  } catch (const CutOff& error) {
    cut_off_ = error.what();
  }
  over_ = true;
  return false;
}

void Cursor::advance() {
  constexpr u64 kWritesMtvec = u64{csr::mtvec} << 20 | 0x1073;
  const Record& record = ring_[at_++ % kRing];
  if ((record[Field::insn] & 0xfff0707f) == kWritesMtvec)
    handler_ = registers_[record[Field::insn] >> 15 & 31] & ~u64{3};
  registers_[record[Field::rd_addr] % 32] = record[Field::rd_wdata];
  registers_[0] = 0;
  wrote_ |= record.writes_register();
  seen_.add(record.has);
}

bool Cursor::at_trap(std::optional<u64> mode) {
  const Record& record = *ahead();
  if (record.has.has(Field::trap)) return record.trapped();
  if (record.writes_register() || record.unknown) return false;
  // Where other records have bits, one without is a fetch that faulted.
  if (!record.has.has(Field::insn)) return seen_.has(Field::insn);
  const Instruction instruction = widest_set(traits().xlen).decode(record[Field::insn]);
  const Op* op = instruction.op;
  if (always_traps(record, op)) return true;
  const Record* next = ahead(1);
  if (next == nullptr) return false;
  const u64 mask = low_mask(traits().xlen == 32 ? 32 : 64);
  const auto leads_to = [&](u64 pc) { return next->pc() == (pc & mask & ~u64{1}); };
  if (op != nullptr && op->action == Action::mret)
    return mode != index_of(Mode::machine) && leads_to(handler_.value_or(next->pc()));
  if (transfers_control(op) &&
      leads_to((op->action == Action::jalr ? registers_[instruction.rs1] : record.pc()) + instruction.imm)) {
    return false;
  }
  const bool falls_through =
      leads_to(record.pc() + instruction_size(record[Field::insn])) || (record.expanded && leads_to(record.pc() + 2));
  // Start-up code tries out a CSR with the handler straight after it.
  return !falls_through || (next->pc() == handler_ && (op == nullptr || op->cls == Class::csr));
}

std::string Cursor::broken() const {
  if (!complaint_.empty() || repeats_ == 0) return complaint_;
  return fmt::format("{}:{}: the run is stuck: it ends with {} at {:#x}, which is no jump", source(), last_line_,
                     counted(repeats_ + 1, "instruction"), last_pc_);
}

}  // namespace rvscout
