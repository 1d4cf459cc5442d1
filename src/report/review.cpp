#include "report/review.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "coverage/formats/source_lines.hpp"
#include "report/facts.hpp"

namespace rvscout {
namespace {

constexpr u64 kMostSourceBytes = u64{32} << 20;

// The smallest files come first, so that one netlist does not crowd out the rest.
void read_sources(Inventory& inventory, const fs::path& root) {
  std::set<std::string_view> files;
  for (const Site& site : inventory.sites) files.insert(inventory.first(site).file);
  std::multimap<u64, std::string_view> by_size;
  for (const std::string_view file : files) {
    if (access((root / file).c_str(), R_OK) == 0 && fs::is_regular_file(root / file)) {
      by_size.emplace(fs::file_size(root / file), file);
    }
  }
  u64 bytes = 0;
  for (const auto& [size, file] : by_size) {
    bytes += size;
    if (bytes <= kMostSourceBytes) inventory.sources.emplace(file, read_file(root / file));
  }
}

std::vector<ShownPoint> shown_points(const Tally& tally) {
  std::vector<ShownPoint> all;
  all.reserve(tally.points().size());
  for (const Point& point : tally.points()) {
    const std::size_t index = all.size();
    const u64 count = tally.count(index);
    all.push_back({point.kind, point.name, point.group, point.module, point.file, point.line,
                   count == 0 ? lines_of(point) : std::vector<u32>{}, tally.covered(index), tally.counted(index),
                   count});
  }
  return all;
}

}  // namespace

Review::Review(const Results& results, bool searched) : inventory(shown_points(results.tally)) {
  read_sources(inventory, results.simulator.root);
  holes = group_holes(inventory, facts_of(results, searched));
}

std::vector<std::string> Limits::lines() const {
  std::vector<std::string> all;
  const auto list = [&](std::string_view title, const std::vector<std::string>& names) {
    if (!names.empty()) all.push_back(fmt::format("{}: {}", title, fmt::join(names, ", ")));
  };
  list("extensions that rvscout lacks", untested_extensions);
  list("inputs held at zero", idle_inputs);
  all.insert(all.end(), others.begin(), others.end());
  if (custom_results != 0) all.push_back(counted(custom_results, "result") + " of custom instructions");
  if (csr_reads != 0)
    all.push_back(counted(csr_reads, "CSR read") + " whose value the specification leaves to the core");
  return all;
}

Limits limits_of(const Results& results, bool searched) {
  Limits limits{results.target.profile.isa.untested, results.simulator.idle_inputs, results.unchecked.custom_results,
                results.unchecked.csr_reads};
  if (const std::vector<std::string> bans = banned_names(results.target); searched && !bans.empty()) {
    limits.others.push_back(fmt::format("banned by the target: {}", fmt::join(bans, ", ")));
  }
  if (const auto& commands = results.target.commands; commands && !commands->play_schedules()) {
    limits.others.emplace_back("interrupts, bus errors and resets, as the simulator's commands take no schedule");
  }
  if (const u64 count = results.unchecked.without_spike) {
    limits.others.push_back(counted(count, "instruction") + " that Spike could not follow, and only our model checked");
  }
  if (const u64 count = results.unchecked.unrecorded) {
    limits.others.push_back(counted(count, "instruction") + " that the trace's format leaves out");
  }
  if (const u64 count = results.unchecked.impossible_hits) {
    limits.others.push_back(counted(count, "hit") + " on bins that the target's [core] section rules out");
  }
  if (!results.simulator.design) {
    limits.others.emplace_back("the wiring and most reasons for holes, as Verilator did not elaborate the RTL");
  }
  if (results.tally.code().total == 0) limits.others.emplace_back("no code coverage was measured");
  std::vector<std::string_view> absent;
  for (std::size_t i = 0; i < kFieldCount; ++i) {
    if (!results.simulator.fields.has(static_cast<Field>(i))) absent.push_back(kFieldNames.at(i));
  }
  if (absent.size() == kFieldCount) {
    limits.others.emplace_back("with no trace, only bus writes and the programs' own signatures were compared");
  } else if (!absent.empty()) {
    limits.others.push_back(fmt::format("fields that the trace lacks: {}", fmt::join(absent, ", ")));
  }
  return limits;
}

}  // namespace rvscout
