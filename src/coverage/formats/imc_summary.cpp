// IMC's `report -summary`: a tree of instances, with a column for each metric.
#include <fmt/format.h>

#include "base/text.hpp"
#include "coverage/formats/formats.hpp"

namespace rvscout {
namespace {

struct Column {
  std::string kind;
  bool is_cumulative = false;  // a row then includes the rows below it
  bool is_repeat = false;
  bool is_average = false;
  Ratio sum;
  std::string from;  // the instance that a cumulative column's figures are of
  u64 rows = 0;      // that had counts
  std::optional<double> percent;
};

// A title is a metric, as in `Block*`, and then what is shown of it.
std::vector<Column> read_header(std::string_view line) {
  std::vector<Column> columns;
  std::set<std::pair<std::string, bool>> seen;
  take_word(line);
  for (std::string_view word = take_word(line); !word.empty(); word = take_word(line)) {
    if (!columns.empty() && (word == "Average" || word == "Covered" || word == "Grade")) {
      columns.back().is_average |= word == "Average";
      continue;
    }
    const bool is_cumulative = word.ends_with('*');
    columns.push_back({lower_case(word.substr(0, word.size() - (is_cumulative ? 1 : 0))), is_cumulative});
  }
  for (Column& column : columns) column.is_repeat = !seen.emplace(column.kind, column.is_average).second;
  return columns;
}

// Cumulative rows may contain one another, so they are never added: the largest stands for all.
void add_cell(Column& column, const Ratio& ratio, std::string_view instance) {
  ++column.rows;
  if (!column.is_cumulative) return column.sum += ratio;
  if (ratio.total <= column.sum.total) return;
  column.sum = ratio;
  column.from = instance;
}

// Cells overflow their columns, so they are told apart by their form.
void read_cells(const ReportLines& lines, std::string_view line, std::vector<Column>& columns,
                std::string_view instance, bool counts) {
  constexpr std::string_view kForm = "a cell for each column, as in n/a or 50.00% (1/2)";
  for (Column& column : columns) {
    const std::string_view word = take_word(line);
    if (word == "n/a") continue;
    if (!word.ends_with('%')) lines.expected(kForm);
    if (counts && !column.percent) column.percent = percent_in(word);
    line = unindented(line);
    if (!line.starts_with('(')) {
      if (column.rows != 0 && line.empty()) lines.expected(kForm);
      continue;
    }
    const auto ratio = ratio_in(take_word(line));
    if (!ratio || ratio->covered > ratio->total) lines.expected(kForm);
    if (counts && ratio->total != 0) add_cell(column, *ratio, instance);
  }
}

void read_rows(ReportLines& lines, std::vector<Column>& columns, const Table& table) {
  std::string path;
  std::vector<std::size_t> ends;  // of each level of the path
  for (std::string_view line; lines.next(line);) {
    if (line.empty() || line.starts_with("---")) continue;
    const std::size_t indent = std::min(line.find_first_not_of("| -"), line.size());
    const std::size_t depth = line.substr(0, indent).ends_with("--") ? indent / 2 : 0;
    line.remove_prefix(indent);
    const std::string_view name = take_word(line);
    std::string_view rest = line;
    const std::string_view first = take_word(rest);
    if (first != "n/a" && !first.ends_with('%') && depth == 0) return lines.unread();
    bool counts = depth == 0 || !columns.front().is_cumulative;
    if (!table.options.only.empty()) {
      ends.resize(std::min(depth, ends.size()));
      path.resize(ends.empty() ? 0 : ends.back());
      (path += path.empty() ? "" : ".") += name;
      ends.push_back(path.size());
      counts = table.wants(path);
    }
    read_cells(lines, line, columns, name, counts);
  }
}

void take_totals(const std::vector<Column>& columns, Table& table) {
  for (const Column& column : columns) {
    if (column.is_repeat) continue;
    if (column.sum.total != 0) table.summary[column.kind] = column.sum;
    if (column.is_cumulative && column.rows > 1) {
      table.notes.push_back(fmt::format("{} is for {}, the largest of {} cumulative rows. --only NAME picks another",
                                        column.kind, column.from, column.rows));
    }
  }
  if (!table.summary.empty()) return;
  for (const Column& column : columns) {
    if (column.percent) table.percents[column.kind] = *column.percent;
  }
  if (const auto overall = table.percents.extract("overall")) table.percent = overall.mapped();
  if (table.options.only.empty() && (table.percent || !table.percents.empty())) {
    table.notes.emplace_back("it has no counts to add, so these are the first instance's. --only NAME picks another");
  }
}

}  // namespace

bool is_imc_summary_header(std::string_view line) {
  return take_word(line) == "name" && (mentions(line, " Covered") || mentions(line, " Average"));
}

void read_imc_summary(ReportLines lines, Table& table) {
  std::vector<std::vector<Column>> reports;
  for (std::string_view line; lines.next(line);) {
    if (is_imc_summary_header(line)) read_rows(lines, reports.emplace_back(read_header(line)), table);
  }
  const u64 chosen = table.choose_report(reports.size());
  if (chosen <= reports.size()) take_totals(reports[chosen - 1], table);
}

}  // namespace rvscout
