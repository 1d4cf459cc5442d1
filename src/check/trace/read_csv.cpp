// riscv-dv's trace CSV. Its columns are found by name, and a row's writes are `name:value;name:value`:
//   pc,instr,gpr,csr,binary,mode,instr_str,operand,pad
//   80000004,addi,t1:00000000,,00000313,3,"li t1, 0","t1,0",
// Unless it was written in full, it has only the instructions that write a register, `ecall` and `wfi`.
#include <algorithm>

#include "base/text.hpp"
#include "check/trace/formats.hpp"

namespace rvscout {
namespace {

enum class Column : u8 { pc, gpr, binary, mode, other };
constexpr auto kColumnNames = std::to_array<std::string_view>({"pc", "gpr", "binary", "mode"});

// Moves past one cell and gives it without its quotes. `at` is left at the separator or at `end`.
// A doubled quote needs no care, as it closes the quotes and opens them again.
std::string_view next_cell(const char*& at, const char* end, char separator) {
  const char* first = at;
  const char* last = at;
  bool quoted = false;
  for (; last != end && (quoted || *last != separator); ++last) quoted ^= *last == '"';
  at = last;
  const auto is_padding = [](char letter) { return letter == ' ' || letter == '"'; };
  while (first != last && is_padding(*first)) ++first;
  while (first != last && is_padding(last[-1])) --last;
  return {first, last};
}

class CsvTrace final : public TraceReader {
 public:
  CsvTrace(const Lines& lines, std::vector<Column> columns, char separator)
      : TraceReader(lines.source()), lines_(lines), columns_(std::move(columns)), separator_(separator) {
    traits_ = {.format = TraceFormat::csv,
               .fields = {Field::pc_rdata, Field::insn, Field::mode, Field::rd_addr, Field::rd_wdata},
               .omits_traps = true,
               .omits_silent = true,
               .has_other_writes = true};
    survey();
    lines_ = lines;
  }

 private:
  // The first rows tell XLEN and whether the trace is in full. What is wrong in them is reported
  // when they are read again, after the rows before it.
  void survey() {
    constexpr u64 kRows = 4096;
    Record record;
    try {
      for (u64 row = 0; row < kRows && read(record); ++row) {
        if (!named_register_ && record[Field::insn] != kEcallBits && record[Field::insn] != kWfiBits)
          traits_.omits_silent = false;
      }
    } catch (const InputError&) {
    }
    traits_.xlen = widest_value_ == 0 ? 0 : widest_value_ > 8 ? 64 : 32;
  }

  // Spreadsheets and editors may drop the last newline. The row is whole if it reaches a last column that we do not
  // read.
  bool next_line() {
    const std::string_view rest = lines_.unread();
    try {
      return lines_.next();
    } catch (const CutOff&) {
      if (columns_.back() != Column::other) throw;
      last_line_ = std::string(rest.substr(rest.rfind('\n') + 1)) + "\n";
      if (std::ranges::count(last_line_, '"') % 2 != 0 || count_cells(last_line_) != columns_.size()) throw;
      lines_.go_on_in(last_line_);
      return lines_.next();
    }
  }

  [[nodiscard]] std::size_t count_cells(std::string_view row) const {
    std::size_t cells = 1;
    for (const char* at = row.data(); next_cell(at, row.end(), separator_), at != row.end(); ++at) ++cells;
    return cells;
  }

  bool read(Record& record) final {
    const auto is_filler = [&](char letter) { return letter == separator_ || letter == '"' || letter == ' '; };
    do {
      if (!next_line()) return false;
    } while (std::ranges::all_of(lines_.text(), is_filler));
    record.start(0);
    record.line = lines_.number();
    record.text = lines_.text();
    named_register_ = false;
    const char* at = record.text.begin();
    const char* end = record.text.end();
    std::size_t cells = 0;
    for (const Column column : columns_) {
      if (cells++ != 0) ++at;
      const std::string_view cell = next_cell(at, end, separator_);
      if (column != Column::other) read_cell(column, cell, record);
      if (at == end) break;
    }
    if (cells != columns_.size() || at != end) {
      lines_.fail(fmt::format("the row has {}, but the heading has {}", counted(count_cells(record.text), "cell"),
                              columns_.size()));
    }
    return true;
  }

  void read_cell(Column column, std::string_view cell, Record& record) {
    if (column == Column::pc)
      return record.set(Field::pc_rdata, known(number_in(cell, "the PC"), Field::pc_rdata, record));
    if (cell.empty()) return;
    if (column == Column::binary)
      return record.set(Field::insn, known(number_in(cell, "the instruction"), Field::insn, record));
    if (column == Column::mode) return record.set(Field::mode, known(number_in(cell, "the mode"), Field::mode, record));
    named_register_ = true;
    for (std::size_t end = 0; end != std::string_view::npos; cell.remove_prefix(end + 1)) {
      end = cell.find(';');
      read_write(cell.substr(0, end), record);
    }
  }

  void read_write(std::string_view text, Record& record) {
    const auto colon = std::ranges::find(text, ':');
    const std::optional<u64> reg = register_number({text.begin(), colon});
    if (!reg || colon == text.end()) {
      lines_.fail(
          fmt::format("expected a register and its value, as in `t0:0000002a`, but found `{}`", printable(text)));
    }
    const std::string_view digits(colon + 1, text.end());
    const Number value = number_in(digits, "the register's value");
    if (*reg == 0) return;
    if (*reg < Record::kFloatRegisters)
      widest_value_ = std::max(widest_value_, digits.size() - (digits.starts_with("0x") ? 2 : 0));
    record.add_write(*reg, known(value, Field::rd_wdata, record));
  }

  Number number_in(std::string_view cell, std::string_view what) {
    if (cell.starts_with("0x")) cell.remove_prefix(2);
    if (cell.empty()) lines_.fail(fmt::format("{} is missing", what));
    lines_.move_to(cell.begin());
    const Number number = lines_.hex(what);
    if (lines_.place() != cell.end()) {
      lines_.fail(
          fmt::format("{} is `{}`, which is not hexadecimal. Has a spreadsheet changed it?", what, printable(cell)));
    }
    return number;
  }

  Lines lines_;
  std::vector<Column> columns_;
  char separator_;
  std::string last_line_;
  bool named_register_ = false;  // in the last row, if only x0
  std::size_t widest_value_ = 0;
};

}  // namespace

std::unique_ptr<TraceReader> try_csv(const Lines& lines) {
  const std::string_view heading = lines.text();
  const std::size_t first = heading.find_first_of(",;");
  if (first == std::string_view::npos) return nullptr;
  std::vector<Column> columns;
  for (const char* at = heading.begin();; ++at) {
    const std::string name = lower_case(next_cell(at, heading.end(), heading[first]));
    columns.push_back(static_cast<Column>(std::ranges::find(kColumnNames, name) - kColumnNames.begin()));
    if (at == heading.end()) break;
  }
  if (std::ranges::count(columns, Column::pc) == 0 || std::ranges::count(columns, Column::gpr) == 0) return nullptr;
  for (std::size_t i = 0; i < kColumnNames.size(); ++i) {
    if (std::ranges::count(columns, static_cast<Column>(i)) > 1)
      lines.fail(fmt::format("two columns are named `{}`", kColumnNames.at(i)));
  }
  return std::make_unique<CsvTrace>(lines, std::move(columns), heading[first]);
}

}  // namespace rvscout
