// `report`: the HTML report of finished runs.
#include "base/error.hpp"
#include "base/stamp.hpp"
#include "options.hpp"
#include "report/html/data.hpp"
#include "report/html/document.hpp"
#include "report/html/page.hpp"

namespace rvscout {
namespace {

struct ReportArguments {
  std::vector<std::string> runs;
  std::string out;
  bool overwrite = false;
};

int report_command(const ReportArguments& arguments) {
  fs::path out = arguments.out;
  if (out.empty()) out = arguments.runs.size() == 1 ? fs::path(arguments.runs[0]) / kReportPage : "runs.html";
  if (fs::is_directory(out)) throw InputError("{}: it is a folder, but --out needs a file's name", out.string());
  for (const fs::path run : arguments.runs) {
    if (std::error_code absent; fs::equivalent(out, run / kReportData, absent)) {
      throw InputError("{}: the report is made from this file. Choose another --out.", out.string());
    }
  }
  if (has_contents(out) && !is_page(out) && !arguments.overwrite) {
    throw InputError(
        "{}: it exists, and is not a report as rvscout wrote it. Choose another --out, or pass --overwrite.",
        out.string());
  }
  const std::string page = page_of(arguments.runs);
  if (out.has_parent_path()) make_folder(out.parent_path());
  write_file(out, page);
  fmt::print("Wrote {}\n", out.string());
  return kClean;
}

}  // namespace

void add_report(CLI::App& app, int& status) {
  const auto arguments = std::make_shared<ReportArguments>();
  app.add_option("run", arguments->runs, "A run's folder. The curves of any others are laid over its own")->required();
  app.add_option("--out", arguments->out, "The default is report.html in the run's folder, or runs.html for several")
      ->type_name("FILE");
  app.add_flag("--overwrite", arguments->overwrite, "Replace that file even if it is not a report of rvscout's");
  app.callback([arguments, &status] { status = report_command(*arguments); });
}

}  // namespace rvscout
