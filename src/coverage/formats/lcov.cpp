// LCOV tracefiles. Their own totals are not used, as Verilator writes wrong ones.
#include "coverage/formats/formats.hpp"

namespace rvscout {
namespace {

class LcovReader {
 public:
  LcovReader(const ReportLines& lines, Table& table, bool keeps_rows)
      : lines_(lines), table_(table), keeps_rows_(keeps_rows) {}

  // Whether it got to the end. Without rows it stops at a file that comes again, which needs them.
  bool read() {
    for (std::string_view line; lines_.next(line);) {
      if (needs_rows_) return false;
      line = unindented(line);
      if (!is_open_) {
        read_between_records(line);
      } else if (take_prefix(line, "DA:")) {
        read_line(line);
      } else if (take_prefix(line, "BRDA:")) {
        read_branch(line);
      } else {
        read_other(line);
      }
    }
    if (is_open_) throw InputError("{}: the file is cut off: {} has no end_of_record", table_.source, owner_.group);
    return !needs_rows_;
  }

 private:
  struct Function {
    u32 line = 0;
    u64 count = 0;
  };

  // A number, and the comma after it unless the line ends there.
  template <class Number>
  Number take_field(std::string_view& text, std::string_view form) const {
    Number value{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    text.remove_prefix(end - text.data());
    if (error != std::errc() || !(text.empty() || take_prefix(text, ","))) lines_.expected(form);
    return value;
  }

  void read_between_records(std::string_view line) {
    if (take_prefix(line, "SF:") || take_prefix(line, "KF:")) {
      owner_ = {.group = std::string(line), .file = table_.file_number(line)};
      is_open_ = true;
    } else if (!line.empty() && !line.starts_with("TN:") && !line.starts_with('#')) {
      lines_.expected("the start of a record, as in SF:alu.sv");
    }
  }

  void read_line(std::string_view text) {
    constexpr std::string_view kForm = "a line and its count, as in DA:12,3";
    const u32 line = take_field<u32>(text, kForm);
    // A line that comes again is the same point.
    if (!code_.rows.empty() && line <= code_.rows.back().line) flush("line", code_);
    code_.append(line, take_field<u64>(text, kForm), {});
  }

  // The branch may be any text. Verilator gives several on a line the same.
  void read_branch(std::string_view text) {
    constexpr std::string_view kForm = "a line, block, branch and count, as in BRDA:12,0,1,3";
    const u32 line = take_field<u32>(text, kForm);
    const std::size_t last = text.rfind(',');
    const std::string_view taken = text.substr(last + 1);
    const auto count = taken == "-" ? std::optional<u64>(0) : number_in(taken);
    if (!count || text.find(',') == last) lines_.expected(kForm);
    branches_.append(line, *count, {text.substr(0, last)});
  }

  void read_other(std::string_view text) {
    constexpr std::string_view kForm = "a number and a function's name";
    if (take_prefix(text, "FN:")) {
      const u32 line = take_field<u32>(text, kForm);
      if (!text.empty() && is_digit(text[0])) take_until(text, ',');  // its last line
      functions_[text].line = line;
    } else if (take_prefix(text, "FNL:")) {
      take_until(text, ',');
      function_line_ = take_field<u32>(text, kForm);
    } else if (const bool is_alias = take_prefix(text, "FNA:"); is_alias || take_prefix(text, "FNDA:")) {
      if (is_alias) take_until(text, ',');
      const u64 count = take_field<u64>(text, kForm);
      Function& function = functions_[text];
      function = {is_alias ? function_line_ : function.line, add_counts(function.count, count)};
    } else if (text == "end_of_record") {
      end_record();
    } else if (text.starts_with("SF:")) {
      lines_.expected("end_of_record before the next file. The record above is cut off");
    } else if (!text.empty() && !text.starts_with('#') && text.find(':') == std::string_view::npos) {
      lines_.expected("a line of an LCOV record, as in DA:12,3");
    }
  }

  void end_record() {
    Section functions;
    for (const auto& [name, function] : functions_) functions.append(function.line, function.count, {name});
    functions_.clear();
    flush("line", code_);
    flush("branch", branches_);
    flush("function", functions);
    is_open_ = false;
  }

  // A file has a record for each test that reached it.
  void flush(std::string_view kind, Section& rows) {
    if (rows.rows.empty()) return;
    Section& section = table_.section(kind, owner_);
    table_.make_room(section, rows.rows.size(), 0);
    for (Row& row : rows.rows) row.file = owner_.file;
    if (!keeps_rows_) {
      needs_rows_ |= section.listed.total != 0;
      section.listed = rows.listed;
    } else if (section.rows.empty()) {
      section.rows = rows.rows;
      section.labels = rows.labels;
      section.listed = rows.listed;
    } else {
      section.merge(rows, table_.source);
    }
    rows.clear_rows();
  }

  ReportLines lines_;
  Table& table_;
  bool keeps_rows_;
  bool needs_rows_ = false;
  Owner owner_;
  bool is_open_ = false;
  Section code_;
  Section branches_;
  std::map<std::string_view, Function> functions_;
  u32 function_line_ = 0;
};

}  // namespace

void read_lcov(ReportLines lines, Table& table) {
  if (LcovReader(lines, table, table.options.names).read()) return;
  for (Section& section : table.sections) section.clear_rows();
  LcovReader(lines, table, true).read();
}

}  // namespace rvscout
