// The tracers of Ibex and CV32E40P. A row has the time, the cycle, the PC, the bits, the disassembly,
// and then `reg=value` for a write, `reg:value` for a read and `PA:address` for an access:
//   21000  19  800015b0  001d2223  sw x1,4(x26)  x26:0x8000bc08 x1:0x00000000 PA:0x8000bc0c store:0x00000000
// Ibex's has a row for every trap but does not mark it. CV32E40P's writes no `0x` and no data, expands
// compressed instructions, and either leaves out an illegal one or marks it `(C)`.
#include <algorithm>

#include "check/checker/store_matcher.hpp"
#include "check/trace/formats.hpp"

namespace rvscout {
namespace {

class TracerTrace final : public TraceReader {
 public:
  TracerTrace(const Lines& lines, TraceFormat format) : TraceReader(lines.source()), lines_(lines) {
    traits_ = {
        .format = format,
        .fields = {Field::pc_rdata, Field::insn, Field::rd_addr, Field::rd_wdata, Field::rs1_addr, Field::rs1_rdata,
                   Field::rs2_addr, Field::rs2_rdata, Field::mem_addr, Field::mem_rmask, Field::mem_wmask},
        .xlen = 32,
        .omits_traps = format == TraceFormat::cv32e40p,
        .has_cycles = true,
        .has_other_writes = format == TraceFormat::cv32e40p};
    traits_.fields.add(format == TraceFormat::ibex ? FieldSet{Field::mem_rdata, Field::mem_wdata}
                                                   : FieldSet{Field::trap});
  }

 private:
  bool read(Record& record) override {
    if (!lines_.next()) return false;
    skip_time();
    const u64 cycle = lines_.decimal("the cycle");
    const Number pc = lines_.hex("the PC");
    record.start(pc.value);
    known(pc, Field::pc_rdata, record);
    record.set(Field::insn, known(lines_.hex("the instruction"), Field::insn, record));
    record.values.cycle = cycle;
    record.expanded = traits_.format == TraceFormat::cv32e40p && instruction_size(record[Field::insn]) == 4;
    record.line = lines_.number();
    record.text = lines_.text();
    if (lines_.take("(C)")) {
      record.set(Field::trap, 1);
      return true;
    }
    if (lines_.at_end()) lines_.expected("the disassembly");
    const Instruction instruction = set_.decode(record[Field::insn]);
    while (!lines_.at_end()) {
      const std::string_view word = lines_.word();
      const auto mark = std::ranges::find_if(word, [](char letter) { return letter == '=' || letter == ':'; });
      if (mark == word.end()) continue;
      // Without the prefix, a value such as 0x12xxxx has an unknown digit in second place.
      const std::string_view digits(mark + 1, word.end());
      lines_.move_to(digits.data() + (digits.size() != 8 && digits.starts_with("0x") ? 2 : 0));
      if (lines_.rest().data() >= word.data() + word.size())
        lines_.fail(fmt::format("`{}` has no value", printable(word)));
      const Number value = lines_.hex("a value");
      if (lines_.place() != word.end())
        lines_.fail(fmt::format("`{}` does not end in a hexadecimal value", printable(word)));
      take({word.begin(), mark}, *mark == '=', value, instruction, record);
    }
    return true;
  }

  // It follows $timeformat, so it may have a fraction and a unit.
  void skip_time() {
    if (lines_.peek() < '0' || lines_.peek() > '9') lines_.expected("the time");
    lines_.word();
    if (!lines_.at_end() && lines_.peek() > '9') lines_.word();
  }

  // Rows do not say which operand a register is, or how wide an access is. The instruction does.
  // It also tells whether `load:` or `store:` means anything, as Ibex prints both for a store.
  void take(std::string_view name, bool is_write, const Number& number, const Instruction& instruction,
            Record& record) {
    if (name == "PA") return take_address(number, instruction.op, record);
    if (name == "load") return take_data(number, Field::mem_rmask, Field::mem_rdata, record);
    if (name == "store") return take_data(number, Field::mem_wmask, Field::mem_wdata, record);
    const std::optional<u64> reg = register_number(name);
    if (!reg) lines_.fail(fmt::format("`{}` is not a register", printable(name)));
    if (*reg == 0) return;
    if (is_write) return record.add_write(*reg, known(number, Field::rd_wdata, record));
    if (*reg == instruction.rs1) {
      record.set(Field::rs1_addr, *reg);
      record.set(Field::rs1_rdata, known(number, Field::rs1_rdata, record));
    }
    if (*reg == instruction.rs2) {
      record.set(Field::rs2_addr, *reg);
      record.set(Field::rs2_rdata, known(number, Field::rs2_rdata, record));
    }
  }

  static void take_address(const Number& address, const Op* op, Record& record) {
    if (op == nullptr || op->bytes == 0 || op->is_atomic()) return;
    record.set(Field::mem_addr, known(address, Field::mem_addr, record));
    record.set(reads_memory(*op) ? Field::mem_rmask : Field::mem_wmask, low_mask(op->bytes));
  }

  static void take_data(Number data, Field mask, Field field, Record& record) {
    if (record[mask] == 0) return;
    data.unknown.bits &= byte_mask(record[mask]);
    record.set(field, known(data, field, record) & byte_mask(record[mask]));
  }

  Lines lines_;
  const InstructionSet& set_ = widest_set(32);
};

}  // namespace

std::unique_ptr<TraceReader> try_tracer(const Lines& start) {
  Lines lines = start;
  if (lines.word() != "Time" || !lines.word().starts_with("Cycle") || lines.word() != "PC") return nullptr;
  const std::string_view column = lines.word();
  if (column != "Insn" && column != "Instr") return nullptr;
  return std::make_unique<TracerTrace>(lines, column == "Insn" ? TraceFormat::ibex : TraceFormat::cv32e40p);
}

}  // namespace rvscout
