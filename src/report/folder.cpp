#include "report/folder.hpp"

#include <fcntl.h>
#include <sys/file.h>

#include <array>

#include "base/error.hpp"

namespace rvscout {
namespace {

constexpr std::array<std::string_view, 5> kRunFiles{"summary.json", "curve.csv", "holes.txt", "coverage.dat",
                                                    "findings"};

}  // namespace

RunFolder::RunFolder(const fs::path& asked, const std::string& name, bool overwrite) : path_(asked) {
  std::error_code error;
  unsigned number = 0;
  do {
    if (asked.empty()) path_ = fs::path("runs") / fmt::format("{}-{}", name, ++number);
    made_ = fs::create_directories(path_, error);
    if (error) throw InputError("{}: cannot make the folder: {}", path_.string(), error.message());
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
  const std::string findings = fs::weakly_canonical(path_ / "findings").string() + "/";
  for (const std::string& input : inputs) {
    if (!fs::weakly_canonical(input).string().starts_with(findings)) continue;
    throw InputError("{}: overwriting {} would remove this program; choose another --out", input, path_.string());
  }
  for (const std::string_view file : kRunFiles) fs::remove_all(path_ / file);
}

}  // namespace rvscout
