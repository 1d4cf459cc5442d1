// IMC's `report -detail`: for each metric and instance, its totals and then a list of points.
#include "base/text.hpp"
#include "coverage/formats/formats.hpp"

namespace rvscout {
namespace {

struct Kind {
  std::string_view title;  // as in "Uncovered Block Detail Report"
  std::string_view noun;   // as in "Number of uncovered blocks"
  std::string_view name;
};

constexpr auto kKinds = std::to_array<Kind>({{"Block", "blocks", "block"},
                                             {"Block", "branches", "branch"},
                                             {"Block", "statements", "statement"},
                                             {"Expression", "expressions", "expression"},
                                             {"Toggle", "signal bits", "toggle"},
                                             {"Fsm", "states", "fsm_state"},
                                             {"Fsm", "transitions", "fsm_transition"},
                                             {"Assertion", "assertions", "assertion"},
                                             {"CoverGroup", "cover bins", "covergroup"}});
enum KindNumber { kBlock, kBranch, kStatement, kExpression, kToggle, kState, kTransition, kAssertion, kCovergroup };

class ImcReader {
 public:
  ImcReader(const ReportLines& lines, Table& table) : lines_(lines), table_(table) {}

  void read() {
    for (std::string_view line; lines_.next(line);) {
      if (line.empty() || (!is_digit(line[0]) && read_heading(line)) || is_skipping_) continue;
      if (open_[kBlock] != nullptr) read_block(line);
      if (open_[kExpression] != nullptr) read_expression(line);
      if (open_[kToggle] != nullptr) read_toggle(line);
      if (open_[kState] != nullptr || open_[kTransition] != nullptr) read_fsm(line);
      if (open_[kAssertion] != nullptr) read_assertion(line);
      if (open_[kCovergroup] != nullptr) read_bin(line);
    }
    check_end();
  }

 private:
  bool read_heading(std::string_view line) {
    if (line[0] == ' ' && is_listing_includes_) {
      includes_[base_name(unindented(line))] = table_.file_number(unindented(line));
      return true;
    }
    is_listing_includes_ = line == "Include Files:";
    if (take_prefix(line, "Number of ")) {
      has_numbers_ = true;
      if (!is_skipping_) read_total(line);
    } else if (take_prefix(line, "Instance name: ")) {
      begin({std::string(line), "", true});
    } else if (take_prefix(line, "Type name: ")) {
      if (!owner_.is_instance || !owner_.module.empty()) begin({std::string(line)});
      owner_.module = line;
    } else if (take_prefix(line, "File name: ")) {
      owner_.file = table_.file_number(line);
    } else if (take_prefix(line, "State register: ")) {
      open_ = {};
      path_[0] = line;
    } else if (line.starts_with("Report options: ")) {
      has_all_metrics_ = mentions(line, " -metrics all");
    } else if (is_imc_detail_title(line)) {
      read_title(line);
    } else {
      return is_listing_includes_;
    }
    return true;
  }

  void begin(Owner owner) {
    owner_ = std::move(owner);
    open_ = {};
    path_ = {};
    has_numbers_ = false;
    includes_.clear();
    fsm_list_ = nullptr;
  }

  // As in "Covered+Uncovered Block Detail Report, Instance Based". The two bases overlap.
  void read_title(std::string_view line) {
    begin({});
    const std::string_view which = take_word(line);
    const std::string_view title = take_word(line);
    const auto [basis, is_new] = bases_.try_emplace(title, line);
    is_skipping_ = basis->second != line;
    lists_hits_ = !which.starts_with("Uncovered");
    lists_holes_ = mentions(which, "Uncovered");
    for (const Kind& kind : kKinds) {
      if (is_new && kind.title == title && !lists_hits_) table_.holes_only.emplace(kind.name);
    }
  }

  // As in "uncovered blocks: 37 of 85". Some reports give the covered ones as well.
  void read_total(std::string_view line) {
    const std::string_view which = take_word(line);
    const auto* kind = std::ranges::find(kKinds, unindented(take_until(line, ':')), &Kind::noun);
    if ((which != "covered" && which != "uncovered") || kind == kKinds.end()) return;
    const auto some = take_number(line);
    const bool has_of = take_word(line) == "of";
    const auto total = take_number(line);
    if (!some || !has_of || !total || *some > *total) lines_.expected("a part and a whole, as in 37 of 85");
    Section*& section = open_[kind - kKinds.begin()];
    if (section != nullptr) return;
    section = &table_.section(kind->name, owner_);
    table_.state(*section, {which == "covered" ? *some : *total - *some, *total});
  }

  // A line's number may be followed by the included file that it is in.
  u32 take_file(std::string_view& line) const {
    std::string_view rest = line;
    std::string_view word = take_word(rest);
    const auto found = take_prefix(word, "(") ? includes_.find(take_until(word, ')')) : includes_.end();
    if (found == includes_.end()) return owner_.file;
    line = rest;
    return found->second;
  }

  // Count, block, line, kind with a star for a branch, and origin.
  void read_block(std::string_view line) {
    const auto count = take_number(line);
    const std::string_view block = take_word(line);
    const auto at = take_number<u32>(line);
    if (!count || !number_in(block) || !at) return;
    u32 file = take_file(line);
    bool is_branch = false;
    for (std::string_view word = take_word(line); !word.empty() && !is_digit(word[0]); word = take_word(line)) {
      is_branch |= word.ends_with('*');
    }
    if (file == owner_.file) file = take_file(line);
    for (Section* section : {open_[kBlock], is_branch ? open_[kBranch] : nullptr}) {
      if (section == nullptr) continue;
      section->file = file;
      table_.add(*section, *at, *count, {"number ", block});
    }
  }

  // A table's heading has the line. Its rows are as in "2.1.3 | 0 | ...".
  void read_expression(std::string_view line) {
    if (take_prefix(line, "index: ")) {
      line.remove_prefix(std::min(line.find("line: "), line.size()));
      take_word(line);
      expression_line_ = take_number<u32>(line).value_or(0);
      open_[kExpression]->file = take_file(line);
    } else if (is_digit(line[0])) {
      const std::string_view index = take_word(line);
      const auto count = take_word(line) == "|" ? take_number(line) : std::nullopt;
      if (count && std::ranges::count(index, '.') > 1)
        table_.add(*open_[kExpression], expression_line_, *count, {index});
    }
  }

  // A bit is one point, which needs a rise and a fall.
  void read_toggle(std::string_view line) {
    const auto count = take_number(line);
    if (!count || !take_number(line) || !take_number(line) || line.empty()) return;
    table_.add(*open_[kToggle], 0, *count, {unindented(line)});
  }

  // States have a name, an encoding and visits. A transition may leave out the state that it shares with the last.
  void read_fsm(std::string_view line) {
    if (line.starts_with("State Coverage")) {
      fsm_list_ = open_[kState];
    } else if (line.starts_with("Transition Coverage")) {
      fsm_list_ = open_[kTransition];
    } else if (line.starts_with("Reset States") || line.starts_with("Arc Coverage")) {
      fsm_list_ = nullptr;
    }
    const std::string_view first = is_blank(line[0]) ? path_[1] : take_word(line);
    const std::string_view second = take_word(line);
    const auto count = number_in(unindented(line));
    if (fsm_list_ == nullptr || !count) return;
    path_[1] = first;
    const bool is_state = fsm_list_ == open_[kState];
    table_.add(*fsm_list_, 0, *count, {path_[0], "::", first, is_state ? "" : "->", is_state ? "" : second});
  }

  // A name, and how often it finished.
  void read_assertion(std::string_view line) {
    const std::string_view name = take_word(line);
    if (const auto count = take_number(line)) table_.add(*open_[kAssertion], 0, *count, {name});
  }

  // A tree of covergroups, their items, and bins such as "| |--idle  0.00% (0/1)  45 (file.sv) source".
  void read_bin(std::string_view line) {
    const std::size_t depth = take_prefix(line, "| |--") || take_prefix(line, "  |--") ? 2
                              : take_prefix(line, "|--")                               ? 1
                                                                                       : 0;
    const std::string_view name = take_word(line);
    if (depth < 2) {
      path_[depth] = name;
      return;
    }
    const auto hits = take_word(line).ends_with('%') ? ratio_in(take_word(line)) : std::nullopt;
    if (!hits) return;
    const u32 at = take_number<u32>(line).value_or(0);
    open_[kCovergroup]->file = take_file(line);
    table_.add(*open_[kCovergroup], at, bin_count(hits->covered, hits->total), {path_[0], ".", path_[1], ".", name});
  }

  // No line marks the end of a report, but its last list must be as long as its totals say.
  void check_end() const {
    for (const KindNumber kind : {kBlock, kExpression, kToggle, kCovergroup}) {
      if (open_[kind] == nullptr) continue;
      const Ratio missing = open_[kind]->unlisted();
      const Ratio total = open_[kind]->total();
      const Ratio listed = open_[kind]->listed;
      if (listed.covered > total.covered || listed.total > total.total) continue;
      if ((lists_hits_ && missing.covered != 0) || (lists_holes_ && missing.total > missing.covered))
        table_.cut_off(*open_[kind]);
    }
    if (has_all_metrics_ && !bases_.contains("CoverGroup")) {
      throw InputError("{}: the file is cut off: it is of all metrics, but ends before the covergroups", table_.source);
    }
    if (!owner_.group.empty() && !has_numbers_) {
      throw InputError("{}: the file is cut off: it ends before the totals of {}", table_.source, owner_.group);
    }
  }

  ReportLines lines_;
  Table& table_;
  std::map<std::string_view, std::string_view> bases_;  // by metric
  bool has_all_metrics_ = false;                        // each then has a title, even with no points
  bool is_skipping_ = false;
  bool lists_hits_ = true;
  bool lists_holes_ = true;
  Owner owner_;
  bool has_numbers_ = false;  // of any kind, known or not
  bool is_listing_includes_ = false;
  std::map<std::string_view, u32> includes_;
  std::array<Section*, kKinds.size()> open_{};
  Section* fsm_list_ = nullptr;
  std::array<std::string_view, 2> path_;  // a covergroup and its item, or a state register and a state
  u32 expression_line_ = 0;
};

}  // namespace

bool is_imc_detail_title(std::string_view line) {
  return line.ends_with(" Based") && mentions(line, " Detail Report, ");
}

void read_imc_detail(ReportLines lines, Table& table) { ImcReader(lines, table).read(); }

}  // namespace rvscout
