#include "arch/program/search.hpp"

#include <algorithm>
#include <set>

#include "arch/program/elf.hpp"
#include "base/error.hpp"
#include "base/output_folder.hpp"

namespace rvscout {
namespace {

class FolderSearch {
 public:
  FolderSearch(FoundPrograms& found, fs::path top, const IsShunned& is_shunned)
      : found_(found), top_(std::move(top)), is_shunned_(is_shunned) {}

  void look_through(const fs::path& folder) {
    // Links may lead to one folder twice, or in a circle.
    if (!seen_.insert(fs::canonical(folder)).second) return;
    if (access(folder.c_str(), R_OK | X_OK) != 0) {
      throw InputError("{}: cannot read: {}", folder.string(), std::strerror(errno));
    }
    for (const fs::path& entry : entries_of(folder)) look_at(entry);
  }

 private:
  void look_at(const fs::path& entry) {
    const std::string name = entry.filename();
    if (name == OutputFolder::kLedger || name.ends_with(kPartialSuffix)) return;
    if (is_shunned_(top_, entry)) return found_.others.push_back(entry);
    std::error_code broken;
    const fs::file_status status = fs::status(entry, broken);
    if (fs::is_directory(status)) return look_through(entry);
    // Editors mark an open file with a hidden link to nowhere, and macOS adds a hidden twin to each file.
    const bool is_litter = name.starts_with(".#") || name.starts_with("._");
    const bool is_program = !is_litter && (broken || fs::is_regular_file(status)) && is_meant_as_program(entry);
    (is_program ? found_.programs : found_.others).push_back(entry);
  }

  FoundPrograms& found_;
  fs::path top_;
  const IsShunned& is_shunned_;
  std::set<fs::path> seen_;
};

}  // namespace

FoundPrograms find_programs(const std::vector<std::string>& named, const IsShunned& is_shunned) {
  FoundPrograms found;
  for (const std::string& each : named) {
    const std::size_t before = found.programs.size();
    if (std::error_code absent; fs::is_directory(each, absent)) {
      FolderSearch(found, each, is_shunned).look_through(each);
    } else {
      found.programs.push_back(each);
    }
    if (found.programs.size() == before) throw InputError("{}: the folder has no RISC-V programs in ELF format", each);
  }
  return found;
}

}  // namespace rvscout
