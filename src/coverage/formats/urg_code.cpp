// The code coverage in URG's modinfo.txt.
#include <fmt/format.h>

#include <utility>

#include "base/text.hpp"
#include "coverage/formats/urg.hpp"

namespace rvscout {
namespace {

// If the line is the label, a total and a covered count, states them.
bool read_total(std::string_view line, std::string_view label, Table& table, Section& section) {
  if (!take_prefix(line, label) || line.empty() || !is_blank(line[0])) return false;
  const auto total = take_number(line);
  const auto covered = take_number(line);
  if (total && covered) table.state(section, {*covered, *total});
  return total && covered;
}

// 1 or 0, or nothing for a row that is excluded or unreachable. The tests that hit it may follow.
std::optional<u64> status_of(std::string_view row) {
  const std::size_t at = row.find("Covered");
  if (at == std::string_view::npos || at == 0 || !is_blank(row[at - 1])) return std::nullopt;
  return row.substr(0, at).ends_with("Not ") ? 0 : 1;
}

// As in "19   2/3   source". Which two of the three ran is not said, so they are taken as the first.
void read_lines(ReportLines& lines, Table& table, Section& section) {
  constexpr std::size_t kSourceColumn = 24;
  for (std::string_view line; next_in_part(lines, line);) {
    if (line.empty() || read_total(line, "TOTAL", table, section) || !is_digit(line[0])) continue;
    std::string_view margin = line.substr(0, kSourceColumn);
    const std::string_view number = take_word(margin);
    const auto at = number_in<u32>(number);
    const auto ratio = ratio_in(take_word(margin));
    if (!at || !ratio) continue;
    constexpr u64 kMostStatements = 1000;
    for (u64 i = 0; i < std::min(ratio->total, kMostStatements); ++i) {
      table.add(section, *at, i < ratio->covered ? 1 : 0, {number, ".", fmt::format_int(i + 1).c_str()});
    }
  }
}

// The rows below a header that ends in "Status", each named for its place.
void read_statuses(ReportLines& lines, Table& table, Section& section, u32 at, u64 number) {
  const std::string prefix = table.options.names ? fmt::format("{} table {} row ", at, number) : "";
  u64 row = 0;
  for (std::string_view line; next_in_part(lines, line) && !line.empty();) {
    ++row;
    if (const auto count = status_of(line)) table.add(section, at, *count, {prefix, fmt::format_int(row).c_str()});
  }
}

bool is_status_header(std::string_view line) { return line.starts_with('-') && mentions(line, " Status"); }

void read_conditions(ReportLines& lines, Table& table, Section& section) {
  u32 at = 0;
  u64 number = 0;
  for (std::string_view line; next_in_part(lines, line);) {
    if (take_prefix(line, " LINE ")) {
      const u32 next = take_number<u32>(line).value_or(0);
      if (std::exchange(at, next) != next) number = 0;
    } else if (!read_total(line, "Conditions", table, section) && is_status_header(line)) {
      read_statuses(lines, table, section, at, ++number);
    }
  }
}

// A summary has the line of each statement that branches. A table for each follows its source.
void read_branches(ReportLines& lines, Table& table, Section& section) {
  std::vector<u32> starts;
  std::size_t next = 0;
  u64 number = 0;
  for (std::string_view line; next_in_part(lines, line);) {
    if (line.empty() || is_digit(line[0]) || is_blank(line[0]) || read_total(line, "Branches", table, section))
      continue;
    if (is_status_header(line)) {
      const u32 at = next < starts.size() ? starts[next] : 0;
      number = next != 0 && next < starts.size() && starts[next - 1] == at ? number + 1 : 1;
      ++next;
      read_statuses(lines, table, section, at, number);
    } else if (take_word(line); next == 0) {
      if (const auto at = take_number<u32>(line)) starts.push_back(*at);
    }
  }
}

// A signal, and whether it toggled at all, fell and rose. Each of the last two may name tests.
void read_toggles(ReportLines& lines, Table& table, Section& section) {
  for (std::string_view line; next_in_part(lines, line);) {
    if (line.empty() || line.starts_with("Other bits") || read_total(line, "Total Bits", table, section)) continue;
    const std::string_view signal = take_word(line);
    std::array<std::optional<u64>, 3> counts;
    std::size_t found = 0;
    for (std::string_view word = take_word(line); !word.empty() && found < counts.size(); word = take_word(line)) {
      if (word == "Yes" || word == "No") counts[found++] = word == "Yes" ? 1 : 0;
      if (word == "Unreachable" || word == "Excluded") ++found;
    }
    if (found == counts.size()) table.add_toggles(section, signal, counts[2], counts[1]);
  }
}

void read_fsms(ReportLines& lines, Table& table, const Owner& owner) {
  Section& states = table.section("fsm_state", owner);
  Section& transitions = table.section("fsm_transition", owner);
  std::string_view machine;
  Section* list = nullptr;
  for (std::string_view line; next_in_part(lines, line);) {
    if (take_prefix(line, "Summary for FSM :: ")) {
      machine = line;
    } else if (line.empty()) {
      list = nullptr;
    } else if (list != nullptr) {
      const auto count = status_of(line);
      const std::string_view name = take_word(line);
      if (count) table.add(*list, take_number<u32>(line).value_or(0), *count, {machine, "::", name});
    } else if (!read_total(line, "States", table, states) && !read_total(line, "Transitions", table, transitions)) {
      list = line.starts_with("states ") ? &states : line.starts_with("transitions ") ? &transitions : nullptr;
    }
  }
  require_whole(lines, table, states);
  require_whole(lines, table, transitions);
}

}  // namespace

void read_urg_metric(std::string_view metric, ReportLines& lines, Table& table, const Owner& owner) {
  const auto read = [&](std::string_view kind, void (*read_rows)(ReportLines&, Table&, Section&)) {
    Section& section = table.section(kind, owner);
    read_rows(lines, table, section);
    require_whole(lines, table, section);
  };
  if (metric == "Line") read("line", read_lines);
  if (metric == "Cond") read("condition", read_conditions);
  if (metric == "Branch") read("branch", read_branches);
  if (metric == "Toggle") read("toggle", read_toggles);
  if (metric == "FSM") read_fsms(lines, table, owner);
  if (metric == "Assert") read_urg_assertions(lines, table, owner);
}

}  // namespace rvscout
