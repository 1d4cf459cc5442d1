// Questa's `vcover report` and `coverage report`: for each instance, design unit or file, the
// totals of each kind, and with -details its points.
#include "base/text.hpp"
#include "coverage/formats/formats.hpp"
#include "coverage/formats/questa_rows.hpp"

namespace rvscout {
namespace {

// Older versions use the later ones.
constexpr auto kTotals =
    std::to_array<std::pair<std::string_view, std::string_view>>({{"Statements", "statement"},
                                                                  {"Branches", "branch"},
                                                                  {"Conditions", "condition"},
                                                                  {"Expressions", "expression"},
                                                                  {"Toggles", "toggle"},
                                                                  {"FSM States", "fsm_state"},
                                                                  {"FSM Transitions", "fsm_transition"},
                                                                  {"Assertions", "assertion"},
                                                                  {"Directives", "directive"},
                                                                  {"Covergroup Bins", "covergroup"},
                                                                  {"Stmts", "statement"},
                                                                  {"FEC Condition Terms", "condition"},
                                                                  {"FEC Expression Terms", "expression"},
                                                                  {"Toggle Bins", "toggle"},
                                                                  {"States", "fsm_state"},
                                                                  {"Transitions", "fsm_transition"}});

// These follow the last instance, and repeat its lists and the others' if those were given.
constexpr auto kClosingLists =
    std::to_array<std::pair<std::string_view, std::string_view>>({{"COVERGROUP COVERAGE:", "covergroup"},
                                                                  {"DIRECTIVE COVERAGE:", "directive"},
                                                                  {"ASSERTION RESULTS:", "assertion"}});

// A transcript has "# " before each line.
std::string_view without_prompt(std::string_view line) {
  return line.starts_with("# ") || line == "#" ? line.substr(std::min<std::size_t>(2, line.size())) : line;
}

bool is_title(std::string_view line) { return line.starts_with("Coverage Report "); }

u64 count_reports(std::string_view text) {
  constexpr std::string_view kEnd = "Report ";  // the rarer first letter makes the search quick
  constexpr std::string_view kStart = "Coverage ";
  u64 count = 0;
  for (std::size_t at = 0; (at = text.find(kEnd, at)) != std::string_view::npos; ++at) {
    std::string_view before = text.substr(0, at);
    if (!before.ends_with(kStart)) continue;
    before.remove_suffix(kStart.size());
    if (before.ends_with("# ")) before.remove_suffix(2);
    if (before.empty() || before.ends_with('\n')) ++count;
  }
  return count;
}

class QuestaReader {
 public:
  explicit QuestaReader(Table& table) : table_(table), rows_(table) {}

  void read(std::string_view line) {
    const std::string_view text = unindented(line);
    if (text.empty() || is_digit(text[0]) || !read_heading(line, text)) rows_.read(line, text);
  }

  void finish() const {
    if (!has_end_)
      throw InputError("{}: the file is cut off: it lacks the line `Total Coverage By ...` that ends a report",
                       table_.source);
  }

 private:
  bool read_heading(std::string_view line, std::string_view text) {
    if (take_prefix(line, "=== ")) {
      read_owner(line);
      return true;
    }
    if (line.starts_with("Total Coverage By ") || line.starts_with("Total coverage ")) {
      table_.percent = percent_in(line.substr(line.rfind(' ') + 1));
      has_end_ = line.ends_with('%');
      if (!table_.options.only.empty()) table_.percent.reset();
      rows_.begin(nullptr);
      return true;
    }
    if (line.starts_with("TOTAL ") && mentions(line, " COVERAGE: ")) {
      has_end_ |= !has_owners_;  // all that some reports of covergroups alone have
      rows_.begin(nullptr);
      return true;
    }
    if (line.ends_with(':')) {
      for (const auto& [title, kind] : kClosingLists) {
        if (line != title) continue;
        read_closing_list(kind);
        return true;
      }
    }
    return text.size() != line.size() && read_total(text);
  }

  // An instance's design unit is on the next line.
  void read_owner(std::string_view line) {
    const std::string_view what = take_until(line, ':');
    const std::string_view name = unindented(line);
    const std::string unit(name.substr(name.find('.') + 1));  // without its library
    if (what == "Design Unit" && owner_.is_instance && owner_.module.empty()) {
      owner_.module = unit;
      return;
    }
    if (what == "Instance") owner_ = {dotted(name), "", true};
    if (what == "Design Unit") owner_ = {unit, unit};
    if (what == "File") owner_ = {std::string(name), "", false, table_.file_number(name)};
    has_owners_ = true;
    has_end_ = false;
    stated_.clear();
    rows_.begin(nullptr);
  }

  // As in "Branches  24  23  1  95.83%". Each FSM's summary repeats a part of the instance's.
  bool read_total(std::string_view text) {
    if (text[0] < 'A' || text[0] > 'T') return false;
    for (const auto& [label, kind] : kTotals) {
      if (text[0] != label[0] || !text.starts_with(label) || !text.substr(label.size()).starts_with(' ')) continue;
      text.remove_prefix(label.size());
      const auto total = take_number(text);
      const auto covered = take_number(text);
      if (!total || !covered || !take_number(text)) return false;
      if (!stated_.insert(kind).second) return true;
      Section& section = table_.section(kind, owner_);
      table_.state(section, {*covered, *total});
      kinds_.insert(kind);
      rows_.begin(&section);
      return true;
    }
    return false;
  }

  // An instance's directives have the same title as the closing list of them.
  void read_closing_list(std::string_view kind) {
    if (kind == "directive" && rows_.is_before_rows(kind)) return;
    rows_.begin(kinds_.contains(kind) ? nullptr : &table_.section(kind, {}));
  }

  Table& table_;
  QuestaRows rows_;
  Owner owner_;
  std::set<std::string_view> stated_;  // for this owner
  std::set<std::string_view> kinds_;   // for any
  bool has_owners_ = false;
  bool has_end_ = false;
};

}  // namespace

void read_questa(ReportLines lines, Table& table) {
  const u64 titles = count_reports(lines.rest());
  const u64 chosen = table.choose_report(std::max<u64>(titles, 1));
  if (chosen > table.reports) return;
  QuestaReader reader(table);
  u64 report = titles == 0 ? 1 : 0;
  for (std::string_view line; report <= chosen && lines.next(line);) {
    line = without_prompt(line);
    if (is_title(line)) {
      ++report;
    } else if (report == chosen) {
      reader.read(line);
    }
  }
  reader.finish();
  // With no points, Questa still gives a score.
  if (table.sections.empty()) table.percent.reset();
}

}  // namespace rvscout
