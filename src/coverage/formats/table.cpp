#include "coverage/formats/table.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "coverage/formats/lines.hpp"

namespace rvscout {
namespace {

// A few bytes can describe a very wide signal. These bound the memory that a file's points take.
constexpr u64 kRoomForAnyFile = u64{256} << 20;
constexpr u64 kRoomForEachByte = 1000;

struct Range {
  std::string_view before;  // up to and with the bracket
  u32 low = 0;
  u32 high = 0;
};

// Takes the text up to the end of the first range, such as [7:0] or [0-7].
std::optional<Range> take_range(std::string_view& signal) {
  for (std::size_t open = 0; (open = signal.find('[', open)) != std::string_view::npos;) {
    const std::size_t close = signal.find(']', open);
    if (close == std::string_view::npos) break;
    const std::string_view inside = signal.substr(open + 1, close - open - 1);
    const std::size_t middle = std::min(inside.find(':'), inside.find('-'));
    const auto left = number_in<u32>(inside.substr(0, middle));
    const auto right = number_in<u32>(inside.substr(middle + 1));
    if (middle != std::string_view::npos && left && right) {
      const Range range{signal.substr(0, open + 1), std::min(*left, *right), std::max(*left, *right)};
      signal.remove_prefix(close);
      return range;
    }
    open = close;
  }
  return std::nullopt;
}

u64 width_of(std::string_view signal) {
  u64 width = 1;
  while (const auto range = take_range(signal)) width = std::min(width * (u64{range->high} - range->low + 1), bit(31));
  return width;
}

void name_bit(std::string_view signal, u64 number, std::string& name) {
  name.clear();
  while (const auto range = take_range(signal)) {
    const u64 size = u64{range->high} - range->low + 1;
    (name += range->before) += fmt::format_int(range->low + number % size).c_str();
    number /= size;
  }
  name += signal;
}

bool fits(const Ratio& part, const Ratio& whole) {
  return part.covered <= whole.covered && part.total - part.covered <= whole.total - whole.covered;
}

}  // namespace

void Section::clear_rows() {
  rows.clear();
  labels.clear();
  listed = {};
}

Table::Table(std::string source_name, ReadOptions read_options, std::size_t bytes)
    : source(std::move(source_name)),
      options(std::move(read_options)),
      room_(kRoomForAnyFile + kRoomForEachByte * bytes) {}

Section& Table::section(std::string_view kind, const Owner& owner) {
  std::string name(kind);
  Section*& found = by_name_[(name += ' ') += owner.group];
  if (found == nullptr) {
    found = &sections.emplace_back(Section{std::string(kind), owner.group, owner.module, owner.is_instance});
    found->file = owner.file;
    make_room(*found, 1, 0);
  }
  return *found;
}

u32 Table::file_number(std::string_view path) {
  if (path.empty()) return 0;
  const auto [entry, is_new] = file_numbers_.try_emplace(std::string(path), files.size());
  if (is_new) files.emplace_back(path);
  return entry->second;
}

bool Table::wants(std::string_view name) const {
  if (options.only.empty()) return true;
  const std::string text(name);
  return matches_pattern(options.only, text) || matches_pattern("*." + options.only, text) ||
         matches_pattern("*/" + options.only, text);
}

void Table::state(Section& section, const Ratio& ratio) const {
  if (ratio.covered > ratio.total) {
    throw InputError("{}: it says that {} of {} {} points in {} are covered", source, ratio.covered, ratio.total,
                     section.kind, section.group);
  }
  Ratio sum = section.stated.value_or(Ratio{});
  sum += ratio;
  section.stated = sum;
}

void Table::make_room(const Section& section, u64 points, std::size_t label_size) {
  const u64 each =
      sizeof(Point) + label_size + 2 * section.group.size() + section.module.size() + files[section.file].size();
  if (u128{points} * each > room_) {
    throw InputError("{}: its points would take more than the limit of 256 MB plus {} times the file's size", source,
                     kRoomForEachByte);
  }
  room_ -= points * each;
}

void Table::add(Section& section, u32 line, u64 count, std::initializer_list<std::string_view> label) {
  if (!options.names) return section.listed += {count != 0 ? 1U : 0U, 1};
  const std::size_t before = section.labels.size();
  section.append(line, count, label);
  make_room(section, 1, section.labels.size() - before);
}

void Table::add_toggles(Section& section, std::string_view signal, std::optional<u64> rises, std::optional<u64> falls) {
  const u64 width = width_of(signal);
  if (!options.names) {
    for (const std::optional<u64>& count : {rises, falls}) {
      if (count) section.listed += {*count != 0 ? width : 0, width};
    }
    return;
  }
  if (!rises && !falls) return;
  make_room(section, 2 * width, signal.size());
  std::string name;
  for (u64 number = 0; number < width; ++number) {
    name_bit(signal, number, name);
    if (rises) section.append(0, *rises, {name, ":0->1"});
    if (falls) section.append(0, *falls, {name, ":1->0"});
  }
}

void Table::cut_off(const Section& section) const {
  const Ratio total = section.total();
  throw InputError("{}: the file is cut off: it states {} of {} {} points covered{}{}, but ends after listing {}",
                   source, total.covered, total.total, section.kind, section.group.empty() ? "" : " in ", section.group,
                   section.listed.total);
}

void Table::finish() {
  std::erase_if(sections, [&](const Section& each) {
    return each.total().total == 0 || !(wants(each.group) || wants(each.module));
  });
  by_name_.clear();
  u64 contradictions = 0;
  for (Section& each : sections) {
    by_name_[each.kind + ' ' + each.group] = &each;
    if (!fits(each.listed, each.total())) {
      if (contradictions++ == 0) {
        notes.push_back(fmt::format("the {} rows of {} do not add up to the totals above them, so only those are used",
                                    each.kind, each.group));
      }
      each.clear_rows();
    }
    if (options.names) make_room(each, each.unlisted().total, 0);
  }
  if (contradictions > 1) notes.push_back(fmt::format("the same goes for {} more lists", contradictions - 1));
}

std::map<std::string, Ratio> Table::totals() const {
  if (sections.empty()) return summary;
  std::map<std::string, Ratio> sums;
  for (const Section& each : sections) sums[each.kind] += each.total();
  return sums;
}

void Table::require_data() const {
  if (!sections.empty() || !summary.empty() || percent || !percents.empty()) return;
  if (!options.only.empty()) throw InputError("{}: no data for `{}`", source, options.only);
  throw InputError("{}: no data: this {} file has no points and no totals", source, format);
}

void Table::require_points(std::string_view purpose) const {
  const auto has_points = [&](const Section& each) { return each.listed.total != 0 || holes_only.contains(each.kind); };
  if (std::ranges::any_of(sections, has_points)) return;
  throw InputError("{}: it has only totals, and {} needs points. {}", source, purpose, advice_on_points(format));
}

std::string_view advice_on_points(std::string_view format) {
  if (format == "IMC") return "Write it with `report -detail -all`";
  if (format == "URG") return "Give modinfo.txt or grpinfo.txt, from `urg -format text`";
  return "Write it with `vcover report -details`";
}

}  // namespace rvscout
