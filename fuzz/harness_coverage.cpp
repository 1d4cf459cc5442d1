// Coverage files, and the folders of runs.
#include "coverage/formats/baseline.hpp"
#include "coverage/formats/convert.hpp"
#include "harness.hpp"
#include "report/html/page.hpp"
#include "run/findings/finding_folder.hpp"

namespace rvscout::fuzz {
namespace {

// A few bytes can describe a million points. Those are within the limit, but only slow the search.
bool is_slow(std::string_view text) {
  u64 points = 0;
  for (const auto& [kind, ratio] : parse_table(text, "totals", {.names = false}).totals()) {
    points = add_counts(points, ratio.total);
  }
  return points > 5000 && points < 10'000'000;
}

void convert(Table& table) {
  std::vector<std::string> texts;
  attempt([&] { texts.push_back(to_verilator_file(table)); });
  attempt([&] { texts.push_back(to_lcov(table, "")); });
  for (const std::string& text : texts) {
    try {
      parse_table(text, "converted");
    } catch (const InputError& error) {
      require(false, std::string("what we write reads back, but ") + error.what());
    }
  }
}

}  // namespace

// A report, and perhaps another of the same build.
void feed_coverage(std::string_view input, const fs::path& dir) {
  const auto parts = parts_of(input, 2);
  const std::string_view second = parts[1].empty() ? parts[0] : parts[1];
  if (is_slow(parts[0]) || is_slow(second)) return;
  attempt([&] { parse_table(parts[0], "first", {.only = "*a*", .report = 1}); });
  Table table = parse_table(parts[0], "first");
  table.require_data();
  attempt([&] {
    const Universe universe(to_reading(table));
    const Reading reading = parse_coverage(second, "second");
    std::ignore = universe.disagreements(universe.hits(reading), reading);
    write_file(dir / "second", second);
    read_baseline(dir / "second", universe.points());
  });
  attempt([&] { table.merge(parse_table(second, "second")); });
  convert(table);
}

// These files in turn, of which the empty ones are left out.
void feed_run(std::string_view input, const fs::path& dir) {
  constexpr std::array kFiles{"finding.json", "report.json"};
  const auto parts = parts_of(input, kFiles.size());
  for (std::size_t i = 0; i < kFiles.size(); ++i) {
    if (!parts[i].empty()) write_file(dir / kFiles.at(i), parts[i]);
  }
  attempt([&] { read_finding(dir); });
  page_of({dir, dir});
}

}  // namespace rvscout::fuzz
