// `rvscout coverage`: shows, merges and converts coverage files.
#include <nlohmann/json.hpp>

#include "base/error.hpp"
#include "coverage/formats/convert.hpp"
#include "options.hpp"

namespace rvscout {
namespace {

struct CoverageArguments {
  std::vector<std::string> files;
  ReadOptions options;
  bool json = false;
  std::string out;
  std::string format;
  std::string source_dir;
  bool overwrite = false;
};

void print_notes(Table& table) {
  for (const std::string& note : std::exchange(table.notes, {})) fmt::print(stderr, "{}: {}\n", table.source, note);
}

Table read_table(const std::string& path, const ReadOptions& options) {
  Table table = parse_table(read_file(path), path, options);
  table.require_data();
  print_notes(table);
  return table;
}

std::string as_json(const Table& table) {
  nlohmann::json json;
  for (const auto& [kind, ratio] : table.totals()) json[kind] = {{"covered", ratio.covered}, {"total", ratio.total}};
  if (json.empty()) {
    if (table.percent) json["percent"] = *table.percent;
    for (const auto& [kind, percent] : table.percents) json[kind] = {{"percent", percent}};
  }
  return json.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) + '\n';
}

std::string as_text(const Table& table, std::size_t files) {
  std::string text =
      fmt::format("{} coverage, from {}:\n", table.format, files == 1 ? table.source : counted(files, "file"));
  std::map<std::string, u64> unlisted;
  for (const Section& section : table.sections) unlisted[section.kind] += section.unlisted().total;
  const std::map<std::string, Ratio> totals = table.totals();
  for (const auto& [kind, ratio] : totals) {
    const double percent = std::min(ratio.percent(), ratio.covered < ratio.total ? 99.99 : 100);
    text += fmt::format("  {:<15} {:>6.2f}%  {} of {}", kind, percent, counted(ratio.covered), counted(ratio.total));
    const u64 listed = ratio.total - unlisted[kind];
    text += listed == ratio.total || listed == 0 ? "\n" : fmt::format(", {} listed\n", counted(listed));
  }
  for (const auto& [kind, percent] : table.percents) {
    if (totals.empty()) text += fmt::format("  {:<15} {:>6.2f}%\n", kind, percent);
  }
  return table.percent ? text + fmt::format("The report's own score is {:.2f}%.\n", *table.percent) : text;
}

// Whether to write LCOV, and not Verilator's format.
bool check_out(const CoverageArguments& arguments) {
  const fs::path out = arguments.out;
  if (fs::is_directory(out)) throw InputError("{}: it is a folder, but --out names a file", arguments.out);
  if (fs::exists(out) && !arguments.overwrite)
    throw InputError("{}: it exists. --overwrite replaces it", arguments.out);
  if (!arguments.format.empty()) return arguments.format == "lcov";
  if (out.extension() == ".dat") return false;
  if (out.extension() == ".info" || out.extension() == ".lcov") return true;
  throw InputError("{}: end the name in .info for LCOV or .dat for Verilator, or give --format", arguments.out);
}

void coverage_command(CoverageArguments arguments) {
  const bool writes = !arguments.out.empty();
  const bool writes_lcov = writes && check_out(arguments);
  arguments.options.names = writes || arguments.files.size() > 1;
  Table table = read_table(arguments.files[0], arguments.options);
  for (const std::string& path : std::span(arguments.files).subspan(1))
    table.merge(read_table(path, arguments.options));
  if (writes) {
    const fs::path root = arguments.source_dir.empty() ? fs::path() : fs::absolute(arguments.source_dir);
    write_file(arguments.out, writes_lcov ? to_lcov(table, root) : to_verilator_file(table));
    print_notes(table);
  }
  fmt::print("{}", arguments.json ? as_json(table) : as_text(table, arguments.files.size()));
}

}  // namespace

void add_coverage(CLI::App& app, int& status) {
  const auto arguments = std::make_shared<CoverageArguments>();
  app.add_option("files", arguments->files, "Verilator's .dat, LCOV, or text reports of IMC, URG or Questa")
      ->required();
  app.add_flag("--json", arguments->json, "Print the totals as JSON");
  app.add_option("--only", arguments->options.only, "Keep only this instance, module or file; * stands for any text")
      ->type_name("NAME");
  add_number(app, "--report", arguments->options.report, "Which of several reports in a file; the default is the last",
             whole_number(1));
  CLI::Option* out =
      app.add_option("--out", arguments->out, "Write the points: LCOV to a .info, Verilator's format to a .dat")
          ->type_name("FILE");
  app.add_option("--format", arguments->format, "That file's format, whatever its name")
      ->check(CLI::IsMember({"lcov", "verilator"}))
      ->needs(out);
  app.add_option("--source-dir", arguments->source_dir, "Where relative paths start, so that LCOV has whole ones")
      ->type_name("DIR")
      ->needs(out);
  app.add_flag("--overwrite", arguments->overwrite, "Replace that file");
  app.callback([arguments, &status] {
    coverage_command(*arguments);
    status = kClean;
  });
}

}  // namespace rvscout
