// The files of `urg -format text`, alone or joined end to end.
#include "coverage/formats/urg.hpp"

#include <fmt/format.h>

#include "base/text.hpp"

namespace rvscout {
namespace {

// A row under a header such as "SCORE LINE TOGGLE NAME".
struct Scores {
  std::vector<std::pair<std::string_view, double>> percents;
  std::vector<std::pair<std::string_view, Ratio>> ratios;  // from `-show ratios`
  std::string_view name;
};

// Without the mark of exclusions.
std::string_view plain_name(std::string_view name) {
  return name.substr(0, name.size() - (name.ends_with("(X)") || name.ends_with("(x)") ? 3 : 0));
}

void read_scores(const ReportLines& lines, std::string_view header, std::string_view row, Scores& scores) {
  scores.percents.clear();
  scores.ratios.clear();
  for (std::string_view column = take_word(header); !column.empty() && column != "NAME"; column = take_word(header)) {
    if (!std::ranges::all_of(column, [](char letter) { return letter >= 'A' && letter <= 'Z'; })) {
      lines.expected("columns such as SCORE and LINE above this row");
    }
    const std::string_view word = take_word(row);
    if (word == "--") continue;
    const auto percent = percent_in(word);
    if (!percent || word.size() < 4 || word[word.size() - 3] != '.')
      lines.expected("a score for each column, as in 97.15 or --");
    scores.percents.emplace_back(column, *percent);
    std::string_view rest = row;
    const std::string_view next = take_word(rest);
    if (const auto ratio = mentions(next, "/") ? ratio_in(next) : std::nullopt;
        ratio && ratio->covered <= ratio->total) {
      scores.ratios.emplace_back(column, *ratio);
      row = rest;
    }
  }
  scores.name = plain_name(unindented(row));
}

std::string kind_of_column(std::string_view column) {
  return column == "COND"     ? "condition"
         : column == "ASSERT" ? "assertion"
         : column == "GROUP"  ? "covergroup"
                              : lower_case(column);
}

class UrgReader {
 public:
  UrgReader(const ReportLines& lines, Table& table) : lines_(lines), table_(table) {}

  void read() {
    for (std::string_view line; lines_.next(line);) {
      if (!is_urg_title(line)) continue;
      if (take_prefix(line, "Module : ")) {
        read_module(plain_name(line));
      } else if (take_prefix(line, "Group : ")) {
        read_urg_group(line, lines_, table_);
      } else if (line.starts_with("Module Instance : ")) {
        skip_instance();
      } else if (line == "Total Coverage Summary") {
        read_tree(false);
      } else if (line == "Design Hierarchy" || line.starts_with("Hierarchical ")) {
        read_tree(true);
      } else if (line == "Assertions by Category") {
        assertions_.emplace(lines_);
      } else {
        read_metric(line);
      }
    }
    if (!promised_.empty()) {
      throw InputError("{}: the file is cut off: it ends before the {} coverage of {}", table_.source,
                       *promised_.begin(), module_.module);
    }
    // asserts.txt lists by instance what modinfo.txt lists by module.
    if (assertions_ && !has_module_assertions_) read_urg_assertions(*assertions_, table_, {});
  }

 private:
  // A module's only instance owns its points. An instance's own part repeats them, and is not read.
  void read_module(std::string_view name) {
    module_ = {std::string(name), std::string(name)};
    promised_ = {"source"};
    std::string_view header;
    std::vector<std::string_view> instances;
    bool is_listing_instances = false;
    for (std::string_view line; next_in_part(lines_, line);) {
      if (line.starts_with("SCORE")) {
        header = line;
      } else if (line.empty() || line.starts_with("---") || line.starts_with("===")) {
        header = {};
      } else if (!header.empty()) {
        read_scores(lines_, header, line, scores_);
        if (is_listing_instances) instances.push_back(scores_.name);
        if (!is_listing_instances) promise();
      } else if (line.starts_with("Module self-instances")) {
        is_listing_instances = true;
      } else if (!line.starts_with("Source File(s)") && module_.file == 0 && !is_listing_instances) {
        module_.file = table_.file_number(unindented(line));
      }
    }
    if (instances.size() == 1) module_ = {std::string(instances[0]), module_.module, true, module_.file};
  }

  // Each metric that the module has a score for must follow.
  void promise() {
    promised_.clear();
    for (const auto& [column, percent] : scores_.percents) {
      if (column != "SCORE" && column != "GROUP") promised_.insert(lower_case(column));
    }
  }

  // A module with parameters may have a part for each set of them.
  void read_metric(std::string_view title) {
    const std::string_view metric = take_word(title);
    if (take_prefix(title, " Coverage for Instance : ")) return skip_instance_metric(metric, title);
    if (!take_prefix(title, " Coverage for Module : ")) return;
    promised_.erase(lower_case(metric));
    has_module_assertions_ |= metric == "Assert";
    const std::string name(plain_name(title));
    read_urg_metric(metric, lines_, table_,
                    name == module_.module ? module_ : Owner{name, module_.module, false, module_.file});
  }

  // These two check only that the file does not end inside what they skip.
  void skip_instance() {
    bool is_whole = false;
    for (std::string_view line; next_in_part(lines_, line);) is_whole |= line.starts_with("Subtrees");
    if (!is_whole && lines_.at_end()) lines_.expected("the rest of this instance");
  }

  void skip_instance_metric(std::string_view metric, std::string_view instance) {
    ReportLines start = lines_;
    for (std::string_view line; next_in_part(lines_, line);) {
    }
    if (!lines_.at_end()) return;
    Table unused(table_.source, {.names = false}, start.rest().size());
    read_urg_metric(metric, start, unused, {std::string(instance)});
  }

  // Scores cannot be added, so one row is kept: the first, or the first that is asked for.
  void read_tree(bool has_names) {
    std::string_view header;
    std::vector<std::pair<std::size_t, std::size_t>> levels;  // the indent of each, and where it ends in the path
    std::string path;
    std::string kept;
    std::vector<std::string> others;  // that are asked for too, and are not below the kept one
    for (std::string_view line; next_in_part(lines_, line);) {
      const std::string_view text = unindented(line);
      if (text.starts_with("SCORE")) {
        header = line;
      } else if (text.empty() || text.starts_with("---")) {
        header = {};
      } else if (!header.empty()) {
        read_scores(lines_, header, text, scores_);
        if (!has_names && (has_scores_ || !table_.options.only.empty())) continue;
        const std::size_t indent = header.size() - unindented(header).size();
        while (!levels.empty() && levels.back().first >= indent) levels.pop_back();
        path.resize(levels.empty() ? 0 : levels.back().second);
        (path += path.empty() ? "" : ".") += scores_.name;
        levels.emplace_back(indent, path.size());
        if (!table_.wants(path) || (!kept.empty() && path.starts_with(kept + "."))) continue;
        if (!kept.empty() && (others.empty() || !path.starts_with(others.back() + "."))) others.push_back(path);
        if (has_scores_) continue;
        keep_scores();
        kept = path;
      }
    }
    if (!others.empty()) note_others(kept, others);
  }

  void note_others(const std::string& kept, std::span<const std::string> others) {
    constexpr std::size_t kListed = 10;
    table_.notes.push_back(fmt::format(
        "these are the scores of {} alone, as scores cannot be added. --only NAME gives those of another: {}{}", kept,
        fmt::join(others.first(std::min(others.size(), kListed)), ", "), others.size() > kListed ? " and more" : ""));
  }

  void keep_scores() {
    has_scores_ = true;
    for (const auto& [column, percent] : scores_.percents) {
      if (column == "SCORE") table_.percent = percent;
      if (column != "SCORE") table_.percents[kind_of_column(column)] = percent;
    }
    for (const auto& [column, ratio] : scores_.ratios) table_.summary[kind_of_column(column)] = ratio;
  }

  ReportLines lines_;
  Table& table_;
  Owner module_;
  Scores scores_;
  std::set<std::string> promised_;
  bool has_scores_ = false;
  bool has_module_assertions_ = false;
  std::optional<ReportLines> assertions_;
};

}  // namespace

bool is_urg_title(std::string_view line) {
  if (line.empty() || line[0] < 'A' || line[0] > 'Z') return false;
  std::string_view rest = line;
  const std::string_view word = take_word(rest);
  if (take_prefix(rest, " Coverage for ")) return rest.starts_with("Module : ") || rest.starts_with("Instance : ");
  if (word == "Module" || word == "Group") return rest.starts_with(" : ") || rest.starts_with(" Instance : ");
  return (word == "Total" && rest.ends_with(" Coverage Summary")) || line == "Design Hierarchy" ||
         line.starts_with("Hierarchical coverage data") || line == "Assertions by Category";
}

bool next_in_part(ReportLines& lines, std::string_view& line) {
  if (!lines.next(line)) return false;
  if (!is_urg_title(line)) return true;
  lines.unread();
  return false;
}

void require_whole(const ReportLines& lines, const Table& table, const Section& section) {
  if (!lines.at_end()) return;
  if (!section.stated) lines.expected("the totals of this part");
  if (section.listed.total < section.total().total) table.cut_off(section);
}

void read_urg(ReportLines lines, Table& table) { UrgReader(lines, table).read(); }

}  // namespace rvscout
