// Merging the coverage of several runs.
#include <fmt/format.h>

#include "base/error.hpp"
#include "coverage/formats/table.hpp"

namespace rvscout {
namespace {

bool has_same_rows(const Section& a, const Section& b) {
  const auto same = [](const Row& x, const Row& y) { return x.line == y.line && x.label_end == y.label_end; };
  return a.rows.size() == b.rows.size() && a.labels == b.labels && std::ranges::equal(a.rows, b.rows, same);
}

// Gives each row of a section, in turn, a text that no other has.
class Identities {
 public:
  std::string of(const Section& section, std::size_t row) {
    const std::string text = fmt::format("{} {}", section.rows[row].line, section.label(row));
    return fmt::format("{} {}", seen_[text]++, text);
  }

 private:
  std::unordered_map<std::string, u64> seen_;
};

void add_count(Section& section, std::size_t row, u64 count) {
  u64& sum = section.rows[row].count;
  if (sum == 0 && count != 0) ++section.listed.covered;
  sum = add_counts(sum, count);
}

// A row that one side lacks is among that side's unlisted points, and has their count of 0 or 1.
void join(Section& into, const Section& from, u64 into_unlisted, u64 from_unlisted) {
  if (into.index.empty()) {
    Identities identities;
    for (std::size_t row = 0; row < into.rows.size(); ++row) into.index[identities.of(into, row)] = row;
  }
  std::vector<bool> shared(from_unlisted != 0 ? into.rows.size() : 0);
  Identities identities;
  for (std::size_t row = 0; row < from.rows.size(); ++row) {
    const auto [entry, is_new] = into.index.try_emplace(identities.of(from, row), into.rows.size());
    if (is_new) {
      into.file = from.rows[row].file;
      into.append(from.rows[row].line, into_unlisted, {from.label(row)});
    }
    add_count(into, entry->second, from.rows[row].count);
    if (entry->second < shared.size()) shared[entry->second] = true;
  }
  for (std::size_t row = 0; row < shared.size(); ++row) add_count(into, row, shared[row] ? 0 : from_unlisted);
}

}  // namespace

void Section::merge(const Section& other, const std::string& source) {
  const Ratio ours = unlisted();
  const Ratio theirs = other.unlisted();
  const auto is_mixed = [](const Ratio& ratio) { return ratio.covered != 0 && ratio.covered != ratio.total; };
  if (is_mixed(ours) || is_mixed(theirs)) {
    throw InputError("{}: cannot merge: the reports give totals for the {} points of {}, but not which are covered",
                     source, kind, group);
  }
  if (has_same_rows(*this, other)) {
    for (std::size_t row = 0; row < rows.size(); ++row) add_count(*this, row, other.rows[row].count);
  } else {
    join(*this, other, ours.covered != 0 ? 1 : 0, theirs.covered != 0 ? 1 : 0);
  }
  if (!stated) return;
  if (stated->total != other.total().total || listed.total > stated->total) {
    throw InputError(
        "{}: cannot merge: its {} points in {} are not those of the files before it. Is it of another build?", source,
        kind, group);
  }
  stated->covered = listed.covered + (ours.covered != 0 || theirs.covered != 0 ? stated->total - listed.total : 0);
}

void Table::merge(Table other) {
  require_points("merging");
  other.require_points("merging");
  if (format != other.format) {
    throw InputError("{}: cannot merge {} with {}, as their points differ. Convert each to LCOV first, with --out",
                     other.source, other.format, format);
  }
  room_ = add_counts(room_, other.room_);
  std::vector<u32> numbers;
  numbers.reserve(other.files.size());
  for (const std::string& path : other.files) numbers.push_back(file_number(path));
  for (Section& theirs : other.sections) {
    for (Row& row : theirs.rows) row.file = numbers[row.file];
    theirs.file = numbers[theirs.file];
    Section& ours = section(theirs.kind, {theirs.group});
    if (ours.total().total == 0) {
      ours = std::move(theirs);
    } else {
      ours.merge(theirs, other.source);
    }
  }
  percent.reset();
  percents.clear();
}

}  // namespace rvscout
