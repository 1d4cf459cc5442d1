// A coverage file in a compact form, which every reader fills. A Point is ten times a Row's size.
#pragma once

#include <deque>

#include "coverage/formats/reading.hpp"

namespace rvscout {

struct ReadOptions {
  bool names = true;  // without them, a table can be shown but not merged or converted
  std::string only;   // a pattern for the instances, modules or files that count
  u64 report = 0;     // which of several in one file, from 1; the last by default
};

// Counts stop at the largest value.
inline u64 add_counts(u64 a, u64 b) { return a + std::min(b, ~a); }
inline void operator+=(Ratio& sum, const Ratio& more) {
  sum = {add_counts(sum.covered, more.covered), add_counts(sum.total, more.total)};
}

struct Row {
  u64 count;
  u32 line;
  u32 file;  // in the table's list
  std::size_t label_end;
};

// The points of one kind in one group. A line and a label tell them apart, or else their order.
struct Section {
  std::string kind;
  std::string group;
  std::string module;
  bool is_instance = false;  // whether the group is one
  u32 file = 0;              // of the rows that are added next
  std::optional<Ratio> stated;
  Ratio listed;
  std::vector<Row> rows;
  std::string labels;
  std::unordered_map<std::string, std::size_t> index;  // of the rows, once a merge has needed it

  [[nodiscard]] std::string_view label(std::size_t row) const {
    const std::size_t start = row == 0 ? 0 : rows[row - 1].label_end;
    return std::string_view(labels).substr(start, rows[row].label_end - start);
  }
  [[nodiscard]] Ratio total() const { return stated.value_or(listed); }
  [[nodiscard]] Ratio unlisted() const { return {total().covered - listed.covered, total().total - listed.total}; }

  void append(u32 line, u64 count, std::initializer_list<std::string_view> label) {
    for (const std::string_view part : label) labels += part;
    rows.push_back({count, line, file, labels.size()});
    listed += {count != 0 ? 1U : 0U, 1};
  }
  void clear_rows();
  // Adds the other's counts, and the rows that are new. Throws InputError if unlisted points leave
  // the result in doubt.
  void merge(const Section& other, const std::string& source);
};

// Whose points a section holds.
struct Owner {
  std::string group;
  std::string module;
  bool is_instance = false;
  u32 file = 0;
};

class Table {
 public:
  Table(std::string source_name, ReadOptions read_options, std::size_t bytes);
  Table(Table&&) = default;

  // Makes it if need be. It stays where it is until `finish`.
  Section& section(std::string_view kind, const Owner& owner);
  u32 file_number(std::string_view path);
  [[nodiscard]] bool wants(std::string_view name) const;

  // Adds to what the report says that the section holds.
  void state(Section& section, const Ratio& ratio) const;
  void add(Section& section, u32 line, u64 count, std::initializer_list<std::string_view> label);
  // Two points for each bit of a signal such as `a[3][7:0]`, apart from a direction with no count.
  void add_toggles(Section& section, std::string_view signal, std::optional<u64> rises, std::optional<u64> falls);
  // Throws InputError if there are more points than a file of this size has any reason to describe.
  void make_room(const Section& section, u64 points, std::size_t label_size);
  // Throws InputError, for a file that ends in a list that should be longer.
  [[noreturn]] void cut_off(const Section& section) const;
  // Sets `reports`, and returns the one to read, from 1.
  u64 choose_report(u64 count) {
    reports = count;
    return options.report != 0 ? options.report : count;
  }

  // Drops what `only` leaves out, and rows that contradict their section's stated totals.
  void finish();
  // Adds a table of the same format. Throws InputError unless both name their points.
  void merge(Table other);

  [[nodiscard]] std::map<std::string, Ratio> totals() const;
  // Throws InputError if the file has no data.
  void require_data() const;
  // Throws InputError, with advice, if it has only totals.
  void require_points(std::string_view purpose) const;

  std::string source;
  ReadOptions options;
  std::string format;
  u64 reports = 1;  // in the file, of which the table holds one
  std::deque<Section> sections;
  std::vector<std::string> files{""};
  std::map<std::string, Ratio> summary;  // of a report with no sections
  std::optional<double> percent;
  std::map<std::string, double> percents;  // by kind
  std::set<std::string> holes_only;
  std::vector<std::string> notes;  // what the user should know about this reading

 private:
  std::unordered_map<std::string, Section*> by_name_;
  std::unordered_map<std::string, u32> file_numbers_;
  u64 room_;
};

// Throws InputError as `parse_coverage` does, but leaves it to the caller to require data.
Table parse_table(std::string_view text, const std::string& source, const ReadOptions& options = {});

// Without stand-ins, and with a name that is not yet unique.
Point point_of(const Table& table, const Section& section, std::size_t row);
Reading to_reading(const Table& table);

// In the name of each stand-in.
constexpr std::string_view kStandInMark = " (unlisted ";

// What to ask of the tool, so that its report names points.
std::string_view advice_on_points(std::string_view format);

}  // namespace rvscout
