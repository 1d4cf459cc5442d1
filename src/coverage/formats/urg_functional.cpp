// URG's covergroups, assertions and cover statements.
#include <unordered_set>

#include "base/text.hpp"
#include "coverage/formats/urg.hpp"

namespace rvscout {
namespace {

// Takes the numbers at the end of a row, and leaves its name, which may have spaces.
void take_last_numbers(std::string_view& row, std::vector<u64>& numbers) {
  numbers.clear();
  for (std::size_t space = 0; (space = row.rfind(' ')) != std::string_view::npos;) {
    const auto number = number_in(row.substr(space + 1));
    if (!number) break;
    numbers.push_back(*number);
    row = row.substr(0, row.find_last_not_of(' ', space) + 1);
  }
  std::ranges::reverse(numbers);
}

// Uncovered bins are in brackets. A row that stands for several has no count, and is left unlisted.
void read_bins(std::string_view header, ReportLines& lines, Table& table, Section& section, std::string_view item) {
  std::size_t names = 0;
  while (!header.empty() && take_word(header) != "COUNT") ++names;
  std::string label;
  for (std::string_view line; next_in_part(lines, line) && !line.empty();) {
    label.clear();
    for (std::size_t i = 0; i < names && !line.empty(); ++i) {
      std::string_view name = take_word(line);
      if (name.ends_with(']') && take_prefix(name, "[")) name.remove_suffix(1);
      (label += i == 0 ? '.' : ',') += name;
    }
    const auto count = take_number(line);
    const auto at_least = take_number(line);
    if (count && at_least) table.add(section, 0, bin_count(*count, *at_least), {item, label});
  }
}

// As in "Variables  24  0  24": expected, uncovered and covered.
std::optional<Ratio> take_bins(std::string_view line) {
  const auto total = take_number(line);
  const auto covered = take_number(line) ? take_number(line) : std::nullopt;
  return total && covered ? std::optional(Ratio{*covered, *total}) : std::nullopt;
}

constexpr std::array<std::string_view, 3> kAssertionKinds{"assertion", "cover_property", "cover_sequence"};

// Which of those a title or a row is about, by how it starts.
std::optional<std::size_t> assertion_kind(std::string_view line) {
  if (line.starts_with("Assertion")) return 0;
  if (!take_prefix(line, "Cover ")) return std::nullopt;
  take_prefix(line, "Directives for ");
  if (line.starts_with("Properties") || line.starts_with("properties")) return 1;
  return line.starts_with("Sequences") || line.starts_with("sequences") ? std::optional(2) : std::nullopt;
}

// In asserts.txt. Its total includes what is excluded.
void read_assertion_summary(ReportLines& lines, Table& table, Section& section) {
  Ratio ratio;
  for (std::string_view line; next_in_part(lines, line) && !line.empty();) {
    if (take_prefix(line, "Total Number")) ratio.total = take_number(line).value_or(0);
    if (take_prefix(line, "Excluded")) ratio.total -= std::min(take_number(line).value_or(0), ratio.total);
    if (take_prefix(line, "Success") || take_prefix(line, "Matches") || take_prefix(line, "All Matches")) {
      ratio.covered = take_number(line).value_or(0);
    }
  }
  table.state(section, ratio);
}

// In modinfo.txt: the total, those attempted and their share, and those that succeeded.
bool read_assertion_total(std::string_view line, Table& table, Section& section) {
  if (take_word(line) == "Cover") take_word(line);
  const auto total = take_number(line);
  if (!total) return false;
  take_word(line);
  take_word(line);
  table.state(section, {*total == 0 ? 0 : take_number(line).value_or(0), *total});
  return true;
}

}  // namespace

void read_urg_group(std::string_view name, ReportLines& lines, Table& table) {
  Section& section = table.section("covergroup", {std::string(name)});
  std::string_view item;
  u64 items = 0;
  u64 promised = 0;
  bool is_listing_items = false;
  bool is_excluded = false;
  for (std::string_view line; next_in_part(lines, line);) {
    if (line.empty()) {
      is_listing_items = false;
    } else if (is_listing_items) {
      ++promised;
    } else if (take_prefix(line, "Summary for Variable ") || take_prefix(line, "Summary for Cross ")) {
      item = line;
      ++items;
    } else if (item.empty()) {
      is_listing_items = line.starts_with("VARIABLE ") || line.starts_with("CROSS ");
      const bool is_total = take_prefix(line, "Variables ") || take_prefix(line, "Crosses ");
      if (const auto ratio = is_total ? take_bins(line) : std::nullopt) table.state(section, *ratio);
    } else if (mentions(line, " COUNT") && mentions(line, "AT LEAST")) {
      if (!is_excluded) read_bins(line, lines, table, section, item);
    } else if (line.ends_with("ins") || line.ends_with("holes")) {
      is_excluded = line.starts_with("Excluded");
    }
  }
  // Holes may be left out, or several put in one row.
  if (!lines.at_end()) return;
  if (!section.stated) lines.expected("the totals of this covergroup");
  if (items < promised || section.listed.covered < section.total().covered) table.cut_off(section);
}

void read_urg_assertions(ReportLines& lines, Table& table, const Owner& owner) {
  std::array<Section*, kAssertionKinds.size()> sections{};
  for (std::size_t i = 0; i < sections.size(); ++i) sections[i] = &table.section(kAssertionKinds[i], owner);
  Section* list = nullptr;
  std::size_t successes = 0;                  // which of a row's numbers
  std::unordered_set<std::string_view> seen;  // the lists overlap
  std::vector<u64> numbers;
  bool is_in_rows = false;
  for (std::string_view line; next_in_part(lines, line);) {
    if (is_in_rows && !line.empty()) {
      take_last_numbers(line, numbers);
      if (list != nullptr && numbers.size() > successes + 1 && seen.insert(line).second) {
        table.add(*list, 0, numbers[successes], {unindented(line)});
      }
      continue;
    }
    is_in_rows = mentions(line, " ATTEMPTS ") || (line.starts_with("Name ") && mentions(line, " Attempts "));
    if (is_in_rows) successes = mentions(line, " SEVERITY ") ? 3 : 1;
    const bool is_summary = take_prefix(line, "Summary for ");
    const auto kind = assertion_kind(line);
    if (!kind) continue;
    if (is_summary) {
      read_assertion_summary(lines, table, *sections[*kind]);
    } else if (!read_assertion_total(line, table, *sections[*kind])) {
      list = mentions(line, "Excluded") ? nullptr : sections[*kind];
    }
  }
  require_whole(lines, table, *sections[0]);
}

}  // namespace rvscout
