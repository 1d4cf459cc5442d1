#include "report/html/page.hpp"

#include <nlohmann/json.hpp>

#include "base/error.hpp"
#include "base/text.hpp"
#include "report/html/data.hpp"
#include "report/html/document.hpp"
#include "report/review.hpp"

namespace rvscout {
namespace {

using Json = nlohmann::json;

// As a command line names it.
std::string target_words(const TargetName& named) {
  const auto option = [](const char* name, const std::string& value) {
    return value.empty() ? "" : fmt::format(" {} {}", name, shell_word(value));
  };
  return shell_word(named.name) + option("--source-dir", named.source_dir) + option("--simulator", named.simulator);
}

Json learner_data(const std::vector<Insight>& spans) {
  Json data{{"shares", Json::object()}, {"predictions", Json::object()}};
  std::map<std::string, Accuracy> overall;
  for (const Insight& span : spans) {
    data["programs"].push_back(span.programs);
    for (const auto& [quantity, accuracy] : span.accuracy) overall[quantity] += accuracy;
  }
  for (std::size_t kind = 0; kind < kKindCount; ++kind) {
    if (std::ranges::none_of(spans, [&](const Insight& span) { return span.items.at(kind) != 0; })) continue;
    for (const Insight& span : spans) data["shares"][std::string(kind_name(kind))].push_back(span.share(kind));
  }
  // What is not a number is written as null.
  constexpr double kUnknown = std::numeric_limits<double>::quiet_NaN();
  for (const auto& [quantity, whole] : overall) {
    Json& series = data["predictions"][quantity];
    series["overall"] = whole.correlation().value_or(kUnknown);
    for (const Insight& span : spans) {
      const auto found = span.accuracy.find(quantity);
      const bool known = found != span.accuracy.end();
      series["predicted"].push_back(known ? found->second.mean_predicted() : kUnknown);
      series["actual"].push_back(known ? found->second.mean_actual() : kUnknown);
      series["correlation"].push_back(known ? found->second.correlation().value_or(kUnknown) : kUnknown);
    }
  }
  return data;
}

// Each as a word of a command line. A search's are within its folder.
std::vector<std::string> program_words(const KeptListing& kept) {
  std::vector<std::string> words(kept.files.size());
  std::ranges::transform(kept.files, words.begin(), shell_word, &KeptListing::File::path);
  return words;
}

Json data_of(const fs::path& run) {
  if (fs::exists(run / kReportData)) return read_report_data(run / kReportData);
  throw InputError("{}: not the folder of a finished run, as it has no {}", run.string(), kReportData);
}

}  // namespace

void write_page(const Results& results, bool searched, const Review& review, const std::string& summary,
                const std::string& curve) {
  OutputFolder& folder = results.folder();
  const fs::path& out = folder.path();
  const KeptListing kept = results.kept.listing();
  Json data = report_data(out, Json::parse(summary), curve, review.inventory, review.holes, kept.first_to_hit);
  data["programs"] = program_words(kept);
  if (!results.insights.spans().empty()) data["learner"] = learner_data(results.insights.spans());
  data["limits"] = limits_of(results, searched).lines();
  data["target"] = target_words(results.target.named);
  const std::vector<PageRun> runs{{out, to_text(data)}};
  folder.write_result(out / kReportData, runs[0].data);
  // `rvscout report` may have written it while the run went on.
  if (is_page(out / kReportPage)) folder.adopt(out / kReportPage);
  folder.write_result(out / kReportPage, to_page(runs));
}

std::string page_of(const std::vector<std::string>& runs) {
  std::vector<PageRun> shown;
  for (std::string run : runs) {
    while (run.size() > 1 && run.ends_with('/')) run.pop_back();
    Json data = data_of(run);
    if (!shown.empty()) data = {{"summary", data["summary"]}, {"curve", data["curve"]}};
    shown.push_back({run, to_text(data)});
  }
  return to_page(shown);
}

}  // namespace rvscout
