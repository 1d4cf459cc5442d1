// Spike's log. `--log-commits` gives a line for each instruction that does not trap:
//   core   0: 3 0x80000004 (0x0182a283) x5  0x80000080 mem 0x00001018
// Before 2021 it lacks `core   0:`, and has `x 5`. `-l` adds the disassembly before it, and traps:
//   core   0: 0x80000008 (0x00000073) ecall
//   core   0: exception trap_machine_ecall, epc 0x80000008
#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "check/trace/formats.hpp"

namespace rvscout {
namespace {

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

// Whether the privilege level and the PC come next.
bool at_commit(Lines& lines) {
  const std::string_view rest = lines.rest();
  return rest.size() > 4 && is_digit(rest[0]) && !is_digit(rest[1]) && rest[1] != 'x';
}

void skip_prompts(Lines& lines) {
  while (lines.take("(spike)") || lines.take(":")) {
  }
}

class SpikeTrace final : public TraceReader {
 public:
  explicit SpikeTrace(const Lines& lines) : TraceReader(lines.source()), lines_(lines) {
    traits_ = {.format = TraceFormat::spike,
               .fields = {Field::pc_rdata, Field::insn, Field::mode, Field::rd_addr, Field::rd_wdata, Field::mem_addr,
                          Field::mem_rmask, Field::mem_wmask, Field::mem_wdata},
               .has_other_writes = true};
    // The first commit tells XLEN, and whether the log is of the kind that shows traps.
    Record first;
    while (traits_.xlen == 0) {
      if (!read(first)) throw InputError("{}: {}", source(), kNoValues);
    }
    traits_.omits_traps = !disassembles_;
    if (disassembles_) traits_.fields.add(Field::trap);
    lines_ = lines;
    unread_line_ = true;
    started_.reset();
  }

 private:
  static constexpr std::string_view kNoValues =
      "Spike's log has no register values, so it cannot be compared. Run Spike with --log-commits";

  // An instruction whose disassembly has been read.
  struct Started {
    u64 pc = 0;
    u32 bits = 0;
    u64 line = 0;
    std::string_view text;
  };

  bool read(Record& record) final {
    while (std::exchange(unread_line_, false) || lines_.next()) {
      if (read_line(record)) return true;
    }
    if (!started_ || traits_.xlen == 0) return false;
    throw CutOff("{}:{}: the trace is cut off between an instruction and its commit line", source(), started_->line);
  }

  // Whether the line completes a record.
  bool read_line(Record& record) {
    if (lines_.peek() != 'c') skip_prompts(lines_);
    const bool of_hart = lines_.take("core");
    if (of_hart) read_hart();
    if (at_commit(lines_)) return read_commit(record);
    if (of_hart && lines_.take("0x")) return read_disassembly(record);
    if (of_hart && lines_.take("exception")) return read_exception(record);
    for (const std::string_view remark : {">>>>", "tval", "badaddr", "Executed", "interrupt", "warning:", "***", "#"}) {
      if (lines_.take(remark)) return false;
    }
    if (of_hart || !lines_.at_end()) {
      lines_.fail(fmt::format("`{}` is no line of Spike's log. Spike's --log=FILE keeps other output out of it",
                              printable(lines_.text())));
    }
    return false;
  }

  void read_hart() {
    const u64 hart = lines_.decimal("the hart's number");
    lines_.need(":");
    if (hart == hart_.value_or(hart)) {
      hart_ = hart;
      return;
    }
    lines_.fail("the log has a second hart. Keep the lines of one");
  }

  Number read_bits() {
    lines_.need("(0x");
    const Number bits = lines_.hex("the instruction");
    lines_.need(")");
    return bits;
  }

  // Old versions sign-extend the PC on all but the commit lines.
  [[nodiscard]] bool started_at(u64 pc) const { return started_ && static_cast<u32>(started_->pc ^ pc) == 0; }

  void take_started(const Started& started, Record& record) const {
    record.start(started.pc);
    record.set(Field::insn, started.bits);
    record.line = started.line;
    record.text = started.text;
  }

  bool read_disassembly(Record& record) {
    disassembles_ = true;
    const u64 pc = lines_.known_hex("the PC");
    const auto before =
        std::exchange(started_, Started{pc, static_cast<u32>(read_bits().value), lines_.number(), lines_.text()});
    if (!before) return false;
    // Old versions have no commit line for `wfi`.
    if (traits_.xlen == 0) throw InputError("{}: {}", source(), kNoValues);
    take_started(*before, record);
    return true;
  }

  bool read_exception(Record& record) {
    if (lines_.take("interrupt")) return false;
    lines_.word();
    lines_.need("epc 0x");
    const u64 pc = lines_.known_hex("the PC");
    if (started_ && !started_at(pc)) lines_.fail("the exception is not of the instruction before it");
    if (started_) {
      take_started(*started_, record);
    } else {
      record.start(pc);
      record.line = lines_.number();
      record.text = lines_.text();
    }
    record.set(Field::trap, 1);
    started_.reset();
    return true;
  }

  bool read_commit(Record& record) {
    const u64 mode = lines_.decimal("the privilege level");
    lines_.need("0x");
    const char* digits = lines_.place();
    const Number pc = lines_.hex("the PC");
    if (traits_.xlen == 0) traits_.xlen = lines_.place() - digits > 8 ? 64 : 32;
    record.start(pc.value);
    known(pc, Field::pc_rdata, record);
    record.set(Field::mode, mode);
    record.set(Field::insn, known(read_bits(), Field::insn, record));
    record.line = lines_.number();
    record.text = lines_.text();
    if (started_ && (!started_at(pc.value) || started_->bits != record[Field::insn])) {
      lines_.fail("the commit line is not of the instruction before it");
    }
    started_.reset();
    while (!lines_.at_end()) read_effect(record);
    // Some versions and imitations log no accesses. In the others, a line without one says that there was none.
    record.has.add(always_);
    if (disassembles_) record.has.add(Field::trap);
    return true;
  }

  Number read_value(std::string_view what) {
    lines_.need("0x");
    return lines_.hex(what);
  }

  void read_effect(Record& record) {
    const bool integer = lines_.take("x");
    if (integer || lines_.take("f")) {
      const u64 reg = lines_.decimal("the register's number");
      if (reg >= 32) lines_.fail(fmt::format("there is no register {}", reg));
      const Number value = read_value("the register's value");
      if (integer && reg == 0) return;
      return record.add_write(reg + (integer ? 0 : Record::kFloatRegisters), known(value, Field::rd_wdata, record));
    }
    if (lines_.take("mem")) return read_access(record);
    if (lines_.take("c")) return read_csr_write(record);
    if (mentions("ev", lines_.rest().substr(0, 1))) lines_.fail("rvscout does not read the vector extension's writes");
    lines_.expected("a register, a CSR or `mem`");
  }

  void read_csr_write(Record& record) {
    const u64 number = lines_.decimal("the CSR's number");
    if (lines_.peek() == '_') lines_.word();
    const u64 value = read_value("the CSR's value").value;
    const auto written = std::span(record.csr_writes).first(record.csr_count);
    if (record.csr_count < record.csr_writes.size() &&
        std::ranges::count(written, number, &Record::CsrWrite::number) == 0) {
      record.csr_writes.at(record.csr_count++) = {number, value};
    }
  }

  // Of an instruction with several reads or several writes, the first of each is kept.
  void read_access(Record& record) {
    const u64 address = known(read_value("the address"), Field::mem_addr, record);
    if (!record.has.has(Field::mem_addr)) record.set(Field::mem_addr, address);
    if (!lines_.take("0x")) {
      const Op* op = widest_set(traits_.xlen).match(record[Field::insn]);
      record.set(Field::mem_rmask, low_mask(op != nullptr && op->bytes != 0 ? op->bytes : 1));
      return always_.add({Field::mem_addr, Field::mem_rmask});
    }
    const char* first = lines_.rest().data();
    const Number data = lines_.hex("the stored data");
    const std::size_t digits = lines_.place() - first;
    if (record.has.has(Field::mem_wmask)) return;
    record.set(Field::mem_wmask, low_mask(std::min<std::size_t>(8, (digits + 1) / 2)));
    record.set(Field::mem_wdata, known(data, Field::mem_wdata, record));
    always_.add({Field::mem_addr, Field::mem_wmask, Field::mem_wdata});
  }

  Lines lines_;
  bool unread_line_ = true;
  bool disassembles_ = false;
  FieldSet always_;
  std::optional<u64> hart_;
  std::optional<Started> started_;
};

}  // namespace

std::unique_ptr<TraceReader> try_spike(const Lines& start) {
  Lines lines = start;
  skip_prompts(lines);
  const bool ours =
      lines.take("core") ? lines.word().ends_with(':') : at_commit(lines) && mentions(lines.rest(), " (0x");
  return ours ? std::make_unique<SpikeTrace>(start) : nullptr;
}

}  // namespace rvscout
