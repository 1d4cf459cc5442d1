#include "coverage/formats/questa_rows.hpp"

#include <fmt/format.h>

#include <utility>

#include "base/text.hpp"
#include "coverage/formats/lines.hpp"

namespace rvscout {
namespace {

std::optional<u64> count_in(std::string_view word) { return word == "***0***" ? 0 : number_in(word); }

}  // namespace

std::string dotted(std::string_view path) {
  take_prefix(path, "/");
  std::string name(path);
  std::ranges::replace(name, '/', '.');
  return name;
}

void QuestaRows::begin(Section* section) {
  list_ = {section};
  if (section == nullptr) return;
  const std::string& kind = section->kind;
  list_.read_row = kind == "statement" || kind == "branch"       ? &QuestaRows::read_statement
                   : kind == "condition" || kind == "expression" ? &QuestaRows::read_term
                   : kind == "toggle"                            ? &QuestaRows::read_toggle
                   : kind == "assertion" || kind == "directive"  ? &QuestaRows::read_assertion
                   : kind == "covergroup"                        ? &QuestaRows::read_bin
                                                                 : &QuestaRows::read_fsm;
}

void QuestaRows::read(std::string_view line, std::string_view text) {
  if (list_.section == nullptr) return;
  if (take_prefix(line, "  File ")) {
    list_.section->file = table_.file_number(line);
    list_.file = base_name(line);
  } else {
    (this->*list_.read_row)(line, text);
  }
}

// Line, item, count and source. Lines of source with no item are listed too.
void QuestaRows::read_statement(std::string_view line, std::string_view text) {
  constexpr std::size_t kSourceColumn = 50;
  const std::string_view number = take_word(text);
  const std::string_view item = take_word(text);
  if (item.empty()) return;
  if (item == "All" && text == " False Count") {
    const auto count = count_in(number);
    if (count)
      table_.add(*list_.section, list_.line, *count,
                 {list_.file, ":", fmt::format_int(list_.line).c_str(), " all false"});
    return;
  }
  const auto at = number_in<u32>(number);
  if (!at || static_cast<std::size_t>(item.data() - line.data()) >= kSourceColumn) return;
  const std::string_view third = take_word(text);
  if (third == "Count") list_.line = *at;
  if (const auto count = count_in(third); count && number_in(item))
    table_.add(*list_.section, *at, *count, {list_.file, ":", number, " item ", item});
}

// Each input term of a focused condition or expression is a point, marked Y or N.
void QuestaRows::read_term(std::string_view line, std::string_view text) {
  if (take_prefix(line, "Line ")) {
    list_.line = take_number<u32>(line).value_or(0);
    take_word(line);
    list_.item = take_word(line);
    list_.terms = 0;
  } else if (text.empty() || text.starts_with("Input Term")) {
    list_.is_in_table = !text.empty();
  } else if (list_.is_in_table && !text.starts_with("---")) {
    const std::size_t gap = text.find("    ");
    text.remove_prefix(std::min(gap, text.size()));
    const std::string_view mark = take_word(text);
    if (gap == std::string_view::npos) return;
    ++list_.terms;
    if (mark != "Y" && mark != "N") return;
    table_.add(*list_.section, list_.line, mark == "Y" ? 1 : 0,
               {list_.file, ":", fmt::format_int(list_.line).c_str(), " item ", list_.item, " term ",
                fmt::format_int(list_.terms).c_str()});
  }
}

// By default only nodes that lack a direction are listed. The header may have more columns than these.
void QuestaRows::read_toggle(std::string_view /*line*/, std::string_view text) {
  constexpr std::array<std::string_view, 3> kColumns{"Node", "1H->0L", "0L->1H"};
  const bool is_header = (text.starts_with("Node ") || text.starts_with("Line ")) && mentions(text, kColumns[1]);
  list_.is_in_table |= is_header;
  if (!list_.is_in_table) return;
  std::array<std::string_view, 3> cells;
  for (std::size_t column = 0; !text.empty(); ++column) {
    const std::string_view word = take_word(text);
    for (std::size_t i = 0; i < kColumns.size(); ++i) {
      if (is_header && word == kColumns[i]) list_.toggle_columns[i] = column;
      if (list_.toggle_columns[i] == column) cells[i] = word;
    }
  }
  const auto falls = count_in(cells[1]);
  const auto rises = count_in(cells[2]);
  // An excluded direction is marked E. The rows of an enum have another form.
  const auto is_cell = [](std::string_view cell) { return cell.starts_with('E') || count_in(cell); };
  if (is_cell(cells[1]) && is_cell(cells[2])) table_.add_toggles(*list_.section, cells[0], rises, falls);
}

// Each FSM has lists of covered and uncovered states and transitions. Only the covered have counts.
void QuestaRows::read_fsm(std::string_view /*line*/, std::string_view text) {
  if (take_prefix(text, "FSM_ID: ")) {
    list_.item = text;
    list_.is_in_table = false;
  } else if (text.ends_with(':') || text.starts_with("Summary ")) {
    list_.is_covered = text.starts_with("Covered ");
    list_.is_in_table = list_.is_covered || text.starts_with("Uncovered ");
    list_.is_transitions = mentions(text, " Transitions");
  } else if (list_.is_in_table && !text.empty() && !text.starts_with("--") && !text.starts_with("Line ")) {
    const std::string_view first = take_word(text);
    if (list_.is_transitions) take_word(text);
    const auto count = list_.is_covered ? take_number(text) : 0;
    if (!count || (list_.is_transitions ? !number_in(first) : first == "State" || !text.empty())) return;
    const Section& current = *list_.section;
    Section& section = table_.section(list_.is_transitions ? "fsm_transition" : "fsm_state",
                                      {current.group, current.module, current.is_instance});
    section.file = current.file;
    table_.add(section, number_in<u32>(first).value_or(0), *count,
               {list_.item, "::", list_.is_transitions ? unindented(text) : first});
  }
}

// A path, a place such as fifo.sv(82), and numbers, on up to three lines. A directive's first
// number is its hits. An assertion's is its failures, and the next is its passes. One that has ever
// failed is a miss in Questa's totals, however often it passed.
void QuestaRows::read_assertion(std::string_view line, std::string_view text) {
  if (line.starts_with('/') && list_.file.empty()) list_.name = take_word(text);
  if (list_.name.empty()) return;
  while (list_.file.empty() && !text.empty()) {
    const std::string_view word = take_word(text);
    const std::size_t open = word.rfind('(');
    if (open == std::string_view::npos || !word.ends_with(')')) continue;
    list_.line = number_in<u32>(word.substr(open + 1, word.size() - open - 2)).value_or(0);
    list_.file = word.substr(0, open);
  }
  if (text.empty()) return;
  list_.section->file = table_.file_number(std::exchange(list_.file, {}));
  const std::string path = dotted(std::exchange(list_.name, {}));
  std::string_view name = path;
  if (take_prefix(name, list_.section->group)) take_prefix(name, ".");
  const bool has_failed = list_.section->kind == "assertion" && count_in(take_word(text)).value_or(0) != 0;
  if (const auto count = take_number(text)) table_.add(*list_.section, list_.line, has_failed ? 0 : *count, {name});
}

// A type's bins, or else those of its instances. A long name pushes its numbers to the next line.
void QuestaRows::read_bin(std::string_view /*line*/, std::string_view text) {
  if (take_prefix(text, "TYPE ")) {
    list_.group = base_name(take_word(text));
    list_.is_in_type = true;
    list_.type_has_bins = false;
    list_.item = {};
  } else if (take_prefix(text, "Covergroup instance ")) {
    list_.group = base_name(take_word(text));
    list_.is_in_type = false;
  } else if (take_prefix(text, "Coverpoint ") || take_prefix(text, "Cross ")) {
    list_.item = take_word(text);
  } else if (take_prefix(text, "covered/total bins:")) {
    // Only a closing list has no totals above it.
    const auto covered = take_number(text);
    const auto total = take_number(text);
    if (list_.section->group.empty() && list_.is_in_type && list_.item.empty() && covered && total)
      table_.state(*list_.section, {*covered, *total});
  } else if (const bool is_new = take_prefix(text, "bin "); is_new || !list_.name.empty()) {
    if (is_new) list_.name = take_word(text);
    if (is_new && text.empty()) return;
    const std::string_view name = std::exchange(list_.name, {});
    const auto count = take_number(text);
    const auto at_least = take_number(text);
    const bool is_several = take_number(text).value_or(1) > 1;
    list_.type_has_bins |= list_.is_in_type;
    if (!count || !at_least || is_several || (!list_.is_in_type && list_.type_has_bins)) return;
    table_.add(*list_.section, 0, bin_count(*count, *at_least), {list_.group, ".", list_.item, ".", name});
  }
}

}  // namespace rvscout
