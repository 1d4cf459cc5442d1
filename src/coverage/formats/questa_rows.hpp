// The lists of points in a Questa report.
#pragma once

#include "coverage/formats/table.hpp"

namespace rvscout {

// From /top/dut to top.dut.
std::string dotted(std::string_view path);

class QuestaRows {
 public:
  explicit QuestaRows(Table& table) : table_(table) {}

  // The lines that follow belong to this section, or to none.
  void begin(Section* section);
  // `text` is the line without its indent.
  void read(std::string_view line, std::string_view text);
  [[nodiscard]] bool is_before_rows(std::string_view kind) const {
    return list_.section != nullptr && list_.section->kind == kind && list_.section->listed.total == 0;
  }

 private:
  using ReadRow = void (QuestaRows::*)(std::string_view line, std::string_view text);
  void read_statement(std::string_view line, std::string_view text);
  void read_term(std::string_view line, std::string_view text);
  void read_toggle(std::string_view line, std::string_view text);
  void read_fsm(std::string_view line, std::string_view text);
  void read_assertion(std::string_view line, std::string_view text);
  void read_bin(std::string_view line, std::string_view text);

  struct List {
    Section* section = nullptr;
    ReadRow read_row = nullptr;
    bool is_in_table = false;
    std::string_view file;  // of the rows that follow, or of an assertion
    u32 line = 0;           // of the branching statement, or the expression
    std::string_view item;  // an expression's number on its line, an FSM, or a coverpoint
    std::string_view name;  // of a row that goes on in the next line
    std::string group;      // a covergroup
    u64 terms = 0;
    std::array<std::size_t, 3> toggle_columns{};  // the node, its falls and its rises
    bool is_transitions = false;
    bool is_covered = false;
    bool type_has_bins = false;
    bool is_in_type = false;
  };

  Table& table_;
  List list_;
};

}  // namespace rvscout
