#include "report/folder.hpp"

#include <fcntl.h>
#include <sys/file.h>

#include <algorithm>
#include <array>
#include <regex>

#include "base/error.hpp"

namespace rvscout {
namespace {

constexpr auto kRunFiles = std::to_array<std::string_view>(
    {"summary.json", "curve.csv", "holes.txt", "coverage.dat", "findings", "run.db", "junit.xml"});

}  // namespace

RunFolder::RunFolder(const fs::path& asked, const std::string& name, bool overwrite) : path_(asked) {
  unsigned number = 0;
  do {
    if (asked.empty()) path_ = fs::path("runs") / fmt::format("{}-{}", name, ++number);
    made_ = make_folder(path_);
  } while (asked.empty() && !made_);
  lock_ = Descriptor(open(path_.c_str(), O_RDONLY | O_CLOEXEC));
  if (flock(lock_.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    throw InputError("{}: another run is using this folder", path_.string());
  }
  for (const std::string_view file : kRunFiles) {
    if (!overwrite && fs::exists(path_ / file)) {
      throw InputError("{} exists already: choose another --out, or pass --overwrite", (path_ / file).string());
    }
  }
}

RunFolder::~RunFolder() {
  std::error_code not_empty;
  if (made_) fs::remove(path_, not_empty);
}

void RunFolder::clear(const std::vector<std::string>& inputs) const {
  for (const std::string& input : inputs) {
    const fs::path within = fs::weakly_canonical(input).lexically_relative(fs::weakly_canonical(path_));
    if (within.empty() || std::ranges::count(kRunFiles, within.begin()->string()) == 0) continue;
    throw InputError("{}: overwriting {} would remove this file; choose another --out", input, path_.string());
  }
  for (const std::string_view file : kRunFiles) fs::remove_all(path_ / file);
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
