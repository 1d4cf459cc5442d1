#include "sim/inputs.hpp"

#include <fmt/core.h>
#include <sys/stat.h>

#include <algorithm>
#include <sstream>
#include <unordered_set>

#include "base/error.hpp"
#include "base/text.hpp"
#include "sim/data_files.hpp"

namespace rvscout {
namespace {

// A file as Verilator found it just before it opened it. One that was absent has zeros.
struct Reading {
  fs::path path;
  i64 size = 0;
  u64 inode = 0;
  timespec changed{};
};

// Each is on a line of the form: S SIZE INODE CHANGED_S CHANGED_NS MODIFIED_S MODIFIED_NS ["HASH"] "PATH".
std::vector<Reading> readings_in(const fs::path& scratch) {
  const std::string listing = read_file(scratch / "Vtop__verFiles.dat");
  std::vector<Reading> readings;
  for (const std::string_view line : split(listing, "\n")) {
    if (!line.starts_with("S ") || !line.ends_with('"')) continue;
    Reading reading{split(line, "\"").back()};
    std::istringstream(std::string(line.substr(2))) >> reading.size >> reading.inode >> reading.changed.tv_sec >>
        reading.changed.tv_nsec;
    const bool is_verilator = reading.path.filename().string().starts_with("verilator_bin");
    if (!is_verilator && !reading.path.native().starts_with(scratch.native())) readings.push_back(reading);
  }
  return readings;
}

bool is_file(const fs::path& path) {
  std::error_code absent;
  return fs::is_regular_file(path, absent);
}

}  // namespace

Inputs::Inputs(const Rtl& rtl, const fs::path& root, const fs::path& scratch, const std::vector<std::string>& command,
               std::string_view searching) {
  // Verilator lists the places that it tried, one a line. Its own options and file lists add to them.
  for (const std::string_view line :
       split(searching.substr(std::min(searching.find("Looked in:"), searching.size())), "\n")) {
    const std::string_view place = trimmed(line);
    const std::size_t at = place.rfind(kAbsentModule);
    if (at == std::string_view::npos || place.starts_with('%') || place.starts_with(scratch.native())) continue;
    folders_.emplace(place.substr(0, at));
    extensions_.emplace(place.substr(at + kAbsentModule.size()));
  }
  if (folders_.empty()) {
    throw ToolError("this Verilator does not say where it looks for sources, so its models cannot be cached safely");
  }
  for (const std::string& word : command) add_variables(word);
  for (const Reading& reading : readings_in(scratch)) add_file(rtl, root, reading.path);
  data_names_ = data_file_names(rtl, root, files_);
}

void Inputs::add_file(const Rtl& rtl, const fs::path& root, const fs::path& path) {
  const fs::path within = path.lexically_relative(fs::canonical(root));
  const fs::path file = path.is_absolute() && *within.begin() != ".." ? within : path;
  files_.insert(file);
  if (!is_file(root / file)) return;
  folders_.insert(file.parent_path());
  const std::string text = read_file(root / file);
  for (const std::string_view line : split(text, "\n")) {
    if (!trimmed(line).starts_with("//")) add_variables(line);
  }
  names_.merge(included_names(text));
  if (std::ranges::count(rtl.files, path.string()) != 0) {
    if (path.is_relative()) names_.insert(path);
    return;
  }
  // A macro or a module may have named it, by any ending of its path.
  fs::path ending = extensions_.contains(file.extension()) ? file.stem() : file.filename();
  for (fs::path rest = file.parent_path(); true; rest = rest.parent_path()) {
    names_.insert(ending);
    if (!rest.has_filename()) return;
    ending = rest.filename() / ending;
  }
}

// As in $NAME, ${NAME} or $(NAME). System tasks look alike, but no variable has their names.
void Inputs::add_variables(std::string_view text) {
  for (std::size_t at = 0; (at = text.find('$', at)) != std::string_view::npos;) {
    if (++at < text.size() && (text[at] == '{' || text[at] == '(')) ++at;
    std::string name;
    while (at < text.size() && (std::isalnum(static_cast<unsigned char>(text[at])) != 0 || text[at] == '_'))
      name += text[at++];
    if (std::getenv(name.c_str()) != nullptr) variables_.insert(name);
  }
}

// Each folder is listed once, as asking for every name in each would be slow on a network.
std::set<std::string> Inputs::present_files(const fs::path& root) const {
  std::set<std::string> present;
  for (const std::string& file : files_) {
    if (is_file(root / file)) present.insert(file);
  }
  for (const fs::path folder : folders_) {
    std::unordered_set<std::string> entries{".", "..", ""};
    for (const fs::path& entry : entries_of(root / folder)) entries.insert(entry.filename());
    for (const std::string& name : names_) {
      for (const std::string& extension : extensions_) {
        const std::string tried = name + extension;
        if (entries.contains(tried.substr(0, tried.find('/'))) && is_file(root / folder / tried)) {
          present.insert(folder / tried);
        }
      }
    }
  }
  return present;
}

std::string Inputs::digest(const fs::path& root) const {
  std::string all;
  for (const std::string& file : present_files(root)) all += fmt::format("{} {}\n", digest_of_file(root / file), file);
  for (const std::string& name : variables_) {
    const char* value = std::getenv(name.c_str());
    all += fmt::format("{}={}\n", name, value != nullptr ? value : "");
  }
  return rvscout::digest(all);
}

bool Inputs::changed_since(const fs::path& root, std::chrono::system_clock::time_point time) const {
  // The clock of a file system lags a little.
  constexpr std::chrono::milliseconds kTick(20);
  return std::ranges::any_of(present_files(root), [&](const std::string& file) {
    struct stat status {};
    if (lstat((root / file).c_str(), &status) != 0) return true;
    const auto changed = std::chrono::seconds(status.st_ctim.tv_sec) + std::chrono::nanoseconds(status.st_ctim.tv_nsec);
    return changed + kTick >= time.time_since_epoch();
  });
}

bool are_as_read(const fs::path& root, const fs::path& scratch) {
  return std::ranges::all_of(readings_in(scratch), [&](const Reading& reading) {
    struct stat now {};
    if (stat((root / reading.path).c_str(), &now) != 0) return reading.inode == 0;
    return now.st_size == reading.size && now.st_ino == reading.inode && now.st_ctim.tv_sec == reading.changed.tv_sec &&
           now.st_ctim.tv_nsec == reading.changed.tv_nsec;
  });
}

std::set<std::string> likely_sources(const Rtl& rtl, const fs::path& root) {
  std::set<fs::path> folders(rtl.include_dirs.begin(), rtl.include_dirs.end());
  for (const fs::path file : rtl.files) folders.insert(file.parent_path());
  std::vector<fs::path> unread(rtl.files.begin(), rtl.files.end());
  // Options name more, as in +incdir+A+B, -IA, -y A and -v FILE.
  for (const std::string& argument : rtl.verilator_args) {
    for (const fs::path word : split(std::string_view(argument).substr(argument.starts_with("-I") ? 2 : 0), "+")) {
      if (std::error_code absent; fs::is_directory(root / word, absent)) folders.insert(word);
      if (is_file(root / word)) unread.push_back(word);
    }
  }
  for (const fs::path& folder : folders) {
    for (const fs::path& entry : entries_of(root / folder, R"(.*\.s?vh?)")) {
      if (is_file(entry)) unread.push_back(folder / entry.filename());
    }
  }
  folders.insert("");
  std::set<std::string> sources;
  for (std::set<fs::path> seen; !unread.empty();) {
    const fs::path file = unread.back();
    unread.pop_back();
    if (!seen.insert(fs::weakly_canonical(root / file)).second) continue;
    sources.insert(file);
    for (const std::string& name : included_names(read_file(root / file))) {
      if (is_file(root / file.parent_path() / name)) unread.push_back(file.parent_path() / name);
      for (const fs::path& folder : folders) {
        if (is_file(root / folder / name)) unread.push_back(folder / name);
      }
    }
  }
  return sources;
}

}  // namespace rvscout
