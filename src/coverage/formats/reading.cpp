#include "coverage/formats/reading.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "coverage/formats/formats.hpp"
#include "coverage/formats/verilator_file.hpp"

namespace rvscout {
namespace {

struct Format {
  const char* name;
  void (*read)(ReportLines, Table&);
};

// The format that this line belongs to, if it can belong to only one.
std::optional<Format> format_of(std::string_view line, std::string_view rest) {
  const auto starts = [&](auto... prefixes) { return (line.starts_with(prefixes) || ...); };
  if (starts("# SystemC::Coverage", "C '")) return Format{"Verilator", read_verilator};
  if (starts("TN:", "SF:")) return Format{"LCOV", read_lcov};
  if (starts("Coverage Report ", "# Coverage Report ", "=== Instance: ", "COVERGROUP COVERAGE:")) {
    return Format{"Questa", read_questa};
  }
  if (is_urg_title(line)) return Format{"URG", read_urg};
  if (is_imc_detail_title(line) || starts("Number of covered ", "Number of uncovered "))
    return Format{"IMC", read_imc_detail};
  // Details say more than a summary in the same log.
  if (is_imc_summary_header(line))
    return Format{"IMC", mentions(rest, "Detail Report, ") ? read_imc_detail : read_imc_summary};
  return std::nullopt;
}

// Reports often follow a banner, or the tool's log.
Format recognise(ReportLines lines, const std::string& source) {
  if (trimmed(lines.rest()).empty()) throw InputError("{}: no data: the file is empty", source);
  if (!mentions(lines.rest(), "\n") && mentions(trimmed(lines.rest()), "\r")) {
    throw InputError("{}: its lines end in CR alone, but must end in LF or CRLF", source);
  }
  for (std::string_view line; lines.next(line);) {
    if (const auto format = format_of(unindented(line), lines.rest())) return *format;
  }
  throw InputError("{}: expected Verilator's coverage, LCOV, or a text report of IMC, URG or Questa, in UTF-8", source);
}

}  // namespace

Table parse_table(std::string_view text, const std::string& source, const ReadOptions& options) {
  take_prefix(text, "\xef\xbb\xbf");
  const ReportLines lines(text, source);
  const Format format = recognise(lines, source);
  Table table(source, options, text.size());
  table.format = format.name;
  format.read(lines, table);
  if (options.report > table.reports) {
    throw InputError("{}: it holds {}, so there is no report {}", source, counted(table.reports, "report"),
                     options.report);
  }
  if (options.report == 0 && table.reports > 1) {
    table.notes.push_back(
        fmt::format("it holds {} reports, and this is the last. --report N picks another", table.reports));
  }
  table.finish();
  return table;
}

Point point_of(const Table& table, const Section& section, std::size_t row) {
  const std::string_view label = section.label(row);
  if (table.format == "Verilator") return verilator_point(label);
  Point point{section.kind,  "", section.group, table.files[section.rows[row].file], section.rows[row].line,
              section.module};
  if (table.format == "LCOV") {
    point.name = fmt::format("{} {}:{}{}{}", point.kind, point.file, point.line, label.empty() ? "" : " ", label);
  } else {
    const char* joint = point.group.empty() ? "" : point.kind == "toggle" ? "." : " ";
    point.name = fmt::format("{} {}{}{}", point.kind, point.group, joint, label);
  }
  return point;
}

Reading to_reading(const Table& table) {
  Reading reading{table.source, table.format};
  reading.totals = table.totals();
  reading.percent = table.percent;
  reading.holes_only = table.holes_only;
  std::size_t size = 0;
  for (const Section& section : table.sections) size += section.rows.size();
  reading.points.reserve(size);
  std::unordered_map<std::string_view, u64> seen(size);  // views of the points' names, which stay in place
  for (const Section& section : table.sections) {
    for (std::size_t row = 0; row < section.rows.size(); ++row) {
      std::string& name = reading.points.emplace_back(point_of(table, section, row)).name;
      reading.counts.push_back(section.rows[row].count);
      for (auto found = seen.find(name); found != seen.end(); found = seen.find(name)) {
        name += fmt::format(" #{}", ++found->second);
      }
      seen.emplace(name, 1);
    }
    if (section.unlisted().total == 0) continue;
    reading.unlisted.push_back(
        {{section.kind, "", section.group, table.files[section.file], 0, section.module}, section.unlisted()});
  }
  return reading;
}

Reading parse_coverage(std::string_view text, const std::string& source) {
  const Table table = parse_table(text, source);
  table.require_data();
  return to_reading(table);
}

Reading read_coverage(const fs::path& path) { return parse_coverage(read_file(path), path.string()); }

}  // namespace rvscout
