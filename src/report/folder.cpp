#include "report/folder.hpp"

#include <fcntl.h>
#include <sys/file.h>

#include <algorithm>
#include <array>
#include <regex>
#include <thread>

#include "base/error.hpp"
#include "base/text.hpp"
#include "campaign/campaign.hpp"

namespace rvscout {
namespace {

constexpr std::string_view kSimulator = "simulator";
constexpr std::string_view kEarlierSimulator = "simulator.old";

// In the order of their removal. A run that has lost any of those before its store can be resumed.
constexpr auto kRunFiles = std::to_array<std::string_view>(
    {"summary.json", "curve.csv", "holes.txt", "coverage.dat", "coverage.info", "report.html", "report.json",
     "junit.xml", "findings", Witnesses::kFolder, kStoreFile, "run.db-journal", kEarlierSimulator, kSimulator});

fs::path numbered(const std::string& name, u64 number) { return fs::path("runs") / fmt::format("{}-{}", name, number); }

// Empty if there is none.
fs::path last_numbered(const std::string& name) {
  i64 last = 0;
  std::error_code absent;
  for (const fs::directory_entry& entry : fs::directory_iterator("runs", absent)) {
    const std::string file = entry.path().filename();
    if (!file.starts_with(name + "-") || !fs::exists(entry.path() / kStoreFile)) continue;
    last = std::max(last, parse_integer(file.substr(name.size() + 1)).value_or(0));
  }
  return last == 0 ? fs::path() : numbered(name, last);
}

}  // namespace

RunFolder::RunFolder(const fs::path& asked, const std::string& name, bool overwrite, bool resume)
    : path_(asked.empty() && resume ? last_numbered(name) : asked), overwrite_(overwrite) {
  if (!path_.empty()) made_ = make_folder(path_);
  for (u64 number = 1; path_.empty(); ++number) {
    made_ = make_folder(numbered(name, number));
    if (made_) path_ = numbered(name, number);
  }
  lock();
  const bool has_store = fs::exists(path_ / kStoreFile);
  resumes_ = resume && has_store;
  if (resumes_ || overwrite) return;
  for (const std::string_view file : kRunFiles) {
    // A run that was killed as it built has left only that.
    if (!fs::exists(path_ / file) || (resume && file == kSimulator)) continue;
    throw InputError("{} exists already: choose another --out, or pass --overwrite{}", (path_ / file).string(),
                     has_store ? ". `rvscout run --resume` goes on with the run that is there" : "");
  }
}

// The workers of a run that was killed hold its lock for a moment longer.
void RunFolder::lock() {
  constexpr int kTries = 40;
  lock_ = Descriptor(open(path_.c_str(), O_RDONLY | O_CLOEXEC));
  for (int tries = 1; flock(lock_.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK; ++tries) {
    if (tries == kTries) throw InputError("{}: another run is using this folder", path_.string());
    std::this_thread::sleep_for(std::chrono::milliseconds(25));
  }
}

RunFolder::~RunFolder() {
  std::error_code ignored;
  if (overwrite_ && !resumes_ && fs::exists(path_ / kEarlierSimulator, ignored)) {
    fs::remove_all(simulator(), ignored);
    fs::rename(path_ / kEarlierSimulator, simulator(), ignored);
  }
  if (made_) fs::remove(path_, ignored);  // if it is empty
}

fs::path RunFolder::simulator() const { return path_ / kSimulator; }

void RunFolder::make_room(const std::vector<std::string>& inputs) const {
  for (const std::string& input : inputs) {
    const fs::path within = fs::weakly_canonical(input).lexically_relative(fs::weakly_canonical(path_));
    if (within.empty() || std::ranges::count(kRunFiles, within.begin()->string()) == 0) continue;
    throw InputError("{}: overwriting {} would remove this file; choose another --out", input, path_.string());
  }
  if (!overwrite_ || !fs::exists(simulator())) return;
  fs::remove_all(path_ / kEarlierSimulator);
  fs::rename(simulator(), path_ / kEarlierSimulator);
}

void RunFolder::clear() const {
  for (const std::string_view file : kRunFiles) {
    if (file != kSimulator) fs::remove_all(path_ / file);
  }
}

ProgramFolder::ProgramFolder(fs::path path, bool overwrite) : path_(std::move(path)) {
  make_folder(path_);
  const std::regex ours(R"((program|finding)_\d+(\.[0-9a-f]+)?\.(elf|S|hex|bin|schedule))");
  std::vector<fs::path> earlier;
  for (const fs::directory_entry& entry : fs::directory_iterator(path_)) {
    if (std::regex_match(entry.path().filename().string(), ours)) earlier.push_back(entry.path());
  }
  for (const fs::path& file : earlier) {
    if (!overwrite) throw InputError("{} exists already: choose another folder, or pass --overwrite", file.string());
    fs::remove(file);
  }
}

fs::path ProgramFolder::program(u64 index) const { return path_ / fmt::format("program_{:05}", index); }

fs::path ProgramFolder::finding(const std::string& name) const { return path_ / ("finding_" + name); }

}  // namespace rvscout
