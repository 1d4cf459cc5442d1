#include "run/store/folder.hpp"

#include <algorithm>
#include <array>
#include <regex>

#include "arch/program/elf.hpp"
#include "base/error.hpp"
#include "base/text.hpp"
#include "run/findings/finding_folder.hpp"
#include "run/loop/kept_programs.hpp"
#include "run/store/page_file.hpp"
#include "run/store/store.hpp"
#include "sim/external/program_files.hpp"

namespace rvscout {
namespace {

// Those that both commands write as they end.
constexpr auto kClosingFiles = std::to_array<std::string_view>(
    {"summary.json", "curve.csv", "holes.txt", "coverage.dat", "coverage.info", kReportPage, kReportData});

fs::path numbered(const std::string& name, u64 number) { return fs::path("runs") / fmt::format("{}-{}", name, number); }

// Empty if there is none.
fs::path last_numbered(const std::string& name) {
  i64 last = 0;
  for (const fs::path& entry : entries_of("runs")) {
    const std::string file = entry.filename();
    if (!file.starts_with(name + "-") || !fs::exists(entry / kStoreFile)) continue;
    last = std::max(last, parse_integer(file.substr(name.size() + 1)).value_or(0));
  }
  return last == 0 ? fs::path() : numbered(name, last);
}

std::vector<fs::path> finding_folders(const fs::path& run) { return entries_of(run / Triage::kFolder, R"([1-9]\d*)"); }

bool has_ledger(const fs::path& folder) { return fs::is_regular_file(folder / OutputFolder::kLedger); }

bool holds_run(const fs::path& folder) {
  return is_store(folder) ||
         (fs::exists(folder / kReportData) && fs::exists(folder / kReportPage) && fs::exists(folder / "holes.txt"));
}

}  // namespace

RunFolder::Choice RunFolder::choose(const fs::path& asked, const std::string& name, bool resume) {
  if (const fs::path path = asked.empty() && resume ? last_numbered(name) : asked; !path.empty()) return {path};
  u64 number = 1;
  while (!make_folder(numbered(name, number))) ++number;
  return {numbered(name, number), true};
}

RunFolder::RunFolder(const fs::path& asked, const std::string& name, Use use)
    : RunFolder(choose(asked, name, use.resume), use) {}

// The store changes too often for the ledger, and `rvscout report` writes the page anew. So these two
// are known by their contents.
RunFolder::RunFolder(const Choice& choice, Use use)
    : OutputFolder(choice.path, choice.just_made),
      checks_(use.checks),
      is_unlisted_(!had_ledger() && holds_run(path())) {
  const bool has_store = fs::exists(fs::symlink_status(path() / kStoreFile));
  resumes_ = use.resume && has_store;
  if (has_store && !resumes_ && !is_store(path())) require_ours(path() / kStoreFile);
  const std::string_view advice = has_store ? ". `rvscout run --resume` goes on with the run that is there" : "";
  if (!is_unlisted_ && is_page(path() / kReportPage)) adopt(path() / kReportPage);
  std::vector<fs::path> needed = is_unlisted_ ? std::vector<fs::path>{} : results();
  if (!resumes_) std::ranges::copy(claimed_folders(simulator()), std::back_inserter(needed));
  require_replaceable(needed, use.overwrite || resumes_, advice);
  if ((has_store || is_unlisted_) && !use.overwrite && !resumes_) {
    throw InputError("{} holds a run already: choose another --out, or pass --overwrite{}", path().string(), advice);
  }
}

// The paths that a run may write to, as far as they can be in use now. The store is not among them.
std::vector<fs::path> RunFolder::results() const {
  std::vector<fs::path> paths = entries_of(path() / KeptPrograms::kFolder, R"(program_\d{5,}\.elf)");
  for (const std::string_view file : kClosingFiles) paths.push_back(path() / file);
  if (checks_) paths.push_back(path() / kJunitFile);
  for (const fs::path& finding : finding_folders(path())) {
    for (const std::string_view file : kFindingFiles) paths.push_back(finding / file);
  }
  for (const fs::path& folder : {path() / KeptPrograms::kFolder, path() / Triage::kFolder}) {
    if (fs::exists(fs::symlink_status(folder)) && !fs::is_directory(fs::symlink_status(folder)))
      paths.push_back(folder);
  }
  return paths;
}

// A run has no ledger if version 0.1 wrote it, or if it was copied without its hidden files. Nothing
// then shows whether a result has been edited, so none is removed.
void RunFolder::set_aside_unlisted() {
  if (std::exchange(is_unlisted_, false)) set_aside(results(), "No ledger lists the earlier results");
}

fs::path RunFolder::simulator() const { return path() / "simulator"; }

void RunFolder::protect(const std::vector<std::string>& inputs) const {
  std::set<fs::path> doomed{fs::weakly_canonical(path() / kStoreFile)};
  for (const fs::path& result : results()) doomed.insert(fs::weakly_canonical(result));
  for (const fs::path& folder : claimed_folders(simulator())) doomed.insert(fs::weakly_canonical(folder));
  for (const fs::path& finding : finding_folders(path())) {
    if (has_ledger(finding)) doomed.insert(fs::weakly_canonical(finding));
  }
  for (const std::string& input : inputs) {
    for (fs::path part = fs::weakly_canonical(fs::absolute(input)); part.has_relative_path();
         part = part.parent_path()) {
      if (!fs::exists(part) || !doomed.contains(part)) continue;
      throw InputError("{}: overwriting {} would remove this file; choose another --out", input, path().string());
    }
  }
}

// The store goes last: a run that has lost any of the other files can still be resumed.
void RunFolder::clear() {
  set_aside_unlisted();
  for (const std::string_view file : kClosingFiles) remove(path() / file);
  remove(path() / kJunitFile);
  // `replay` keeps a ledger of its own in a finding's folder.
  for (const fs::path& finding : finding_folders(path())) {
    if (has_ledger(finding)) OutputFolder(finding).remove(finding);
  }
  for (const fs::path& folder : {path() / Triage::kFolder, path() / KeptPrograms::kFolder, simulator()}) remove(folder);
  // These go by name too, as the user may have made a link of a folder above them.
  for (const fs::path& folder : claimed_folders(simulator())) remove(folder);
  remove_store(path());
}

bool is_copy_in_run(const fs::path& top, const fs::path& entry, const fs::path& out) {
  static const std::regex copy(R"(((?:.*/)?)(previous(-\d+)?|kept/program_\d+\.elf|)"
                               R"(findings/\d+/(program\.elf|original\.elf|simulator(-\d+)?)|)"
                               R"(simulator/(build|cluster|databases|failed|jobs|latest)))");
  const std::string below = entry.lexically_relative(top);
  std::smatch match;
  if (!std::regex_match(below, match, copy)) return false;
  std::error_code absent;
  return fs::equivalent(top / match.str(1), out, absent) || holds_run(top / match.str(1));
}

// With no ledger, as in a copy or in a folder that version 0.1 wrote, only an ELF file shows whose it is.
ProgramFolder::ProgramFolder(OutputFolder& folder, bool overwrite, bool with_findings)
    : folder_(folder),
      earlier_(entries_of(folder.path(), R"(program_\d{5,}(\.[0-9a-f]{8,})?\.(elf|S|hex|bin|schedule))")) {
  if (with_findings) std::ranges::copy(entries_of(folder.path(), R"(finding_.+\.elf)"), std::back_inserter(earlier_));
  for (const fs::path& file : earlier_) {
    if (!folder.had_ledger() && is_generated_elf(file)) folder.adopt(file);
  }
  folder.require_replaceable(earlier_, overwrite);
}

void ProgramFolder::clear() {
  for (const fs::path& file : std::exchange(earlier_, {})) folder_.remove(file);
}

void ProgramFolder::write(u64 index, const Program& program, const InstructionSet& set, FileFormat format) {
  folder_.write(program_files(program, set, format, folder_.path() / fmt::format("program_{:05}", index)));
}

void ProgramFolder::write_finding(const std::string& name, std::string_view elf) {
  folder_.write(folder_.path() / fmt::format("finding_{}.elf", name), elf);
}

}  // namespace rvscout
