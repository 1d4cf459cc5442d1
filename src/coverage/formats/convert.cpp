#include "coverage/formats/convert.hpp"

#include <fmt/compile.h>
#include <fmt/format.h>

#include "coverage/formats/lines.hpp"
#include "coverage/formats/source_lines.hpp"
#include "coverage/formats/verilator_file.hpp"

namespace rvscout {
namespace {

// Writes one file's record, from its sections of lines, branches and functions.
void write_record(std::string& text, const fs::path& path, const std::vector<const Section*>& sections) {
  const auto out = std::back_inserter(text);
  fmt::format_to(out, "SF:{}\n", path.string());
  for (const Section* section : sections) {
    const bool is_line = section->kind == "line";
    const bool is_branch = section->kind == "branch";
    for (std::size_t i = 0; i < section->rows.size(); ++i) {
      const Row& row = section->rows[i];
      if (is_line) {
        fmt::format_to(out, FMT_COMPILE("DA:{},{}\n"), row.line, row.count);
      } else if (is_branch) {
        fmt::format_to(out, FMT_COMPILE("BRDA:{},{},{}\n"), row.line, section->label(i), row.count);
      } else {
        fmt::format_to(out, "FN:{0},{1}\nFNDA:{2},{1}\n", row.line, section->label(i), row.count);
      }
    }
    const char* prefix = is_line ? "L" : is_branch ? "BR" : "FN";
    fmt::format_to(out, "{0}F:{1}\n{0}H:{2}\n", prefix, section->listed.total, section->listed.covered);
  }
  text += "end_of_record\n";
}

fs::path located(const fs::path& source_root, const std::string& file) {
  return source_root.empty() ? fs::path(file) : (source_root / file).lexically_normal();
}

// What is the same for a point in every instance.
std::string place_of(const Point& point) {
  if (point.key.empty()) return fmt::format("{} {}", point.kind, label_of(point));
  const VerilatorKey key(point.key);
  return fmt::format("{:>6} {}", key.column, key.comment);
}

// The points of one file, by line and place, with the sum of their instances' counts.
struct SourceFile {
  using Counts = std::map<std::pair<u32, std::string>, u64>;
  Counts lines;
  Counts branches;
};

// A line ran as often as the busiest point on it.
Section line_section(const SourceFile& file) {
  std::map<u32, u64> counts;
  for (const auto* places : {&file.lines, &file.branches}) {
    for (const auto& [place, count] : *places) counts[place.first] = std::max(counts[place.first], count);
  }
  Section section{"line"};
  for (const auto& [line, count] : counts) section.append(line, count, {});
  return section;
}

// LCOV 1 takes only numbers for the names of branches.
Section branch_section(const SourceFile& file) {
  Section section{"branch"};
  u64 number = 0;
  for (const auto& [place, count] : file.branches) {
    number = !section.rows.empty() && section.rows.back().line == place.first ? number + 1 : 0;
    section.append(place.first, count, {"0,", std::to_string(number)});
  }
  return section;
}

std::string copy_lcov(const Table& table, const fs::path& source_root) {
  std::map<std::string_view, std::vector<const Section*>> files;
  for (const Section& section : table.sections) files[section.group].push_back(&section);
  std::string text = "TN:\n";
  for (const auto& [file, sections] : files) write_record(text, located(source_root, std::string(file)), sections);
  return text;
}

std::string key_for(const Point& point) {
  const std::string line = std::to_string(point.line);
  const std::string page = fmt::format("v_{}/{}", point.kind, point.module);
  const std::string label(label_of(point));
  return verilator_point(std::array{"filename", point.file.c_str(), "lineno", line.c_str(), "page", page.c_str(),
                                    "comment", label.c_str(), "hier", point.group.c_str()})
      .key;
}

}  // namespace

std::string to_lcov(const std::vector<Point>& points, std::span<const u64> counts, const fs::path& source_root) {
  std::map<std::string, SourceFile> files;
  for (std::size_t i = 0; i < points.size(); ++i) {
    const Point& point = points[i];
    const auto add = [&](SourceFile::Counts& places, u32 line) {
      u64& sum = places[{line, fmt::format("{} {}", point.line, place_of(point))}];
      sum = add_counts(sum, counts[i]);
    };
    for (const u32 line : lines_of(point)) add(files[point.file].lines, line);
    if (point.kind == "branch" && !point.file.empty() && point.line != 0) add(files[point.file].branches, point.line);
  }
  std::string text = "TN:\n";
  for (const auto& [name, file] : files) {
    const Section branches = branch_section(file);
    const Section lines = line_section(file);
    write_record(text, located(source_root, name), {&branches, &lines});
  }
  return text;
}

std::string to_lcov(Table& table, const fs::path& source_root) {
  table.require_points("converting");
  if (table.format == "LCOV") return copy_lcov(table, source_root);
  std::set<std::string_view> left_out;
  std::vector<Point> points;
  std::vector<u64> counts;
  for (const Section& section : table.sections) {
    if (section.kind != "line" && section.kind != "statement" && section.kind != "block" && section.kind != "branch") {
      left_out.insert(section.kind);
      continue;
    }
    if (section.unlisted().total != 0) {
      throw InputError("{}: it does not list every {} of {}, and LCOV needs their lines. {}", table.source,
                       section.kind, section.group, advice_on_points(table.format));
    }
    for (std::size_t row = 0; row < section.rows.size(); ++row) {
      points.push_back(point_of(table, section, row));
      counts.push_back(section.rows[row].count);
    }
  }
  std::string text = to_lcov(points, counts, source_root);
  if (!text.ends_with("end_of_record\n")) throw InputError("{}: it has no lines or branches for LCOV", table.source);
  if (!left_out.empty()) table.notes.push_back(fmt::format("LCOV has no place for: {}", fmt::join(left_out, ", ")));
  return text;
}

std::string to_verilator_file(const Table& table) {
  table.require_points("converting");
  std::string text(kVerilatorHeader);
  if (table.format == "Verilator") {
    for (const Section& section : table.sections) {
      for (std::size_t row = 0; row < section.rows.size(); ++row) {
        append_verilator_line(text, section.label(row), section.rows[row].count);
      }
    }
    return text;
  }
  const Reading reading = to_reading(table);
  for (std::size_t i = 0; i < reading.points.size(); ++i) {
    append_verilator_line(text, key_for(reading.points[i]), reading.counts[i]);
  }
  for (const Unlisted& unlisted : reading.unlisted) {
    u64 number = 0;
    for (const Point& point : stand_ins(unlisted)) {
      append_verilator_line(text, key_for(point), number++ < unlisted.ratio.covered ? 1 : 0);
    }
  }
  return text;
}

}  // namespace rvscout
