// The ledger has one line for each mark: the mark, and then the quoted name. A line is added before
// its file appears, so a kill at any moment leaves no file of ours unrecorded.
#include "base/output_folder.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <algorithm>
#include <cstring>
#include <iomanip>
#include <sstream>
#include <thread>

#include "base/error.hpp"

namespace rvscout {
namespace {

constexpr std::string_view kHeading = "rvscout 1: the files that it wrote here, and so may replace\n";
constexpr std::string_view kSetAside = "previous";
constexpr const char* kLent = "lent";
constexpr const char* kSpared = "spared";  // an entry that a folder held before it was lent
// In a lent folder. It tells that folder from one that the user made in its place after a kill.
constexpr std::string_view kReceipt = ".rvscout-lent";

bool is_there(const fs::path& path) {
  std::error_code absent;
  return fs::exists(fs::symlink_status(path, absent));
}

// A link to a folder is a file like any other.
bool is_folder(const fs::path& path) {
  std::error_code absent;
  return fs::is_directory(fs::symlink_status(path, absent));
}

std::string digest_of_link(const std::string& target) { return digest("link " + target); }

std::string digest_of_entry(const fs::path& path) {
  if (fs::is_symlink(path)) return digest_of_link(fs::read_symlink(path));
  if (!is_folder(path)) {
    const std::string contents = digest_of_file(path);
    return contents.empty() ? "unreadable" : contents;
  }
  std::string all = "folder";
  for (const fs::path& entry : entries_of(path)) all += "/" + entry.filename().string() + "/" + digest_of_entry(entry);
  return digest(all);
}

// Whether the entry, or anything in it, was made, moved or changed after that time.
bool changed_after(const fs::path& path, const timespec& time) {
  struct stat status {};
  if (lstat(path.c_str(), &status) != 0) return false;
  if (std::pair(status.st_ctim.tv_sec, status.st_ctim.tv_nsec) > std::pair(time.tv_sec, time.tv_nsec)) return true;
  if (!is_folder(path)) return false;
  return std::ranges::any_of(entries_of(path), [&](const fs::path& entry) { return changed_after(entry, time); });
}

std::string ledger_line(const std::string& name, const std::string& mark) {
  std::ostringstream line;
  line << mark << ' ' << std::quoted(name) << '\n';
  return std::move(line).str();
}

}  // namespace

OutputFolder::OutputFolder(fs::path path, bool just_made)
    : path_(std::move(path)), made_(make_folder(path_) || just_made) {
  absolute_ = fs::absolute(path_);
  lock();
  read_ledger();
}

// NFS gives an exclusive lock only on a regular file that is open for writing.
void OutputFolder::lock() {
  // The workers of a run that was killed hold its lock for a moment longer.
  constexpr int kTries = 40;
  const fs::path ledger = path_ / kLedger;
  for (int tries = 0; tries < kTries; ++tries) {
    ledger_ = Descriptor(open(ledger.c_str(), O_CREAT | O_RDWR | O_NOFOLLOW | O_CLOEXEC, 0666));
    if (ledger_.get() < 0) throw InputError("{}: cannot write: {}", ledger.string(), std::strerror(errno));
    if (flock(ledger_.get(), LOCK_EX | LOCK_NB) == 0) {
      // The last holder may have removed the file after we opened it.
      if (struct stat status{}; fstat(ledger_.get(), &status) == 0 && status.st_nlink != 0) return;
    } else if (errno != EWOULDBLOCK) {
      throw ToolError("{}: cannot lock: {}. Choose a folder on a file system that has locks.", ledger.string(),
                      std::strerror(errno));
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(25));
  }
  throw InputError("{}: another run is using this folder", path_.string());
}

// Writing it anew drops a last line that a kill cut short.
void OutputFolder::read_ledger() {
  const std::string text = read_file(path_ / kLedger, ~u64{0});
  if (!text.starts_with(kHeading) && !kHeading.starts_with(text)) {
    throw InputError("{}: rvscout needs this name for its list of files. Choose another folder.",
                     (path_ / kLedger).string());
  }
  had_ledger_ = text.size() > kHeading.size();
  std::istringstream lines(text.substr(std::min(text.size(), kHeading.size())));
  for (std::string mark, name; lines >> mark >> std::quoted(name);) marks_.emplace(name, mark);
  struct stat status {};
  fstat(ledger_.get(), &status);
  end_abandoned_loans(status.st_mtim);
  rewrite_ledger();
}

// The command that made them was killed, some time after it last wrote to the ledger. What has appeared
// since then may be its tools', or the user's.
void OutputFolder::end_abandoned_loans(const timespec& last_alive) {
  std::vector<fs::path> folders;
  for (const auto& [name, mark] : marks_) {
    if (mark == kLent && is_there(path_ / name / kReceipt)) folders.push_back(path_ / name);
  }
  std::vector<fs::path> doubtful;
  for (const fs::path& folder : folders) {
    std::ranges::copy_if(entries_of(folder), std::back_inserter(doubtful), [&](const fs::path& entry) {
      return entry.filename() != kReceipt && is_ours(entry) && changed_after(entry, last_alive);
    });
  }
  set_aside(doubtful, "A run was killed here, and rvscout cannot tell whose some files are");
  for (const fs::path& folder : folders) end_loan(folder);
  std::erase_if(marks_, [](const auto& each) { return each.second == kLent || each.second == kSpared; });
}

void OutputFolder::rewrite_ledger() {
  std::string text(kHeading);
  for (const auto& [name, mark] : marks_) text += ledger_line(name, mark);
  const auto size = std::ssize(text);
  if (lseek(ledger_.get(), 0, SEEK_SET) != 0 || ::write(ledger_.get(), text.data(), size) != size ||
      ftruncate(ledger_.get(), size) != 0) {
    throw ToolError("{}: cannot write: {}", (path_ / kLedger).string(), std::strerror(errno));
  }
}

OutputFolder::~OutputFolder() {
  try {
    for (const std::string& name : loans_) end_loan(path_ / name);
    rewrite_ledger();
    if (!marks_.empty()) return;
    fs::remove(path_ / kLedger);
    ledger_ = Descriptor();
    if (made_ && fs::is_empty(path_)) fs::remove(path_);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "rvscout: %s\n", error.what());
  }
}

std::string OutputFolder::name_of(const fs::path& path) const {
  const fs::path name = path.lexically_relative(path.is_absolute() ? absolute_ : path_);
  if (name.empty() || *name.begin() == "..") throw std::logic_error(path.string() + " is outside " + path_.string());
  return name;
}

bool OutputFolder::is_recorded(const std::string& name) const {
  const std::lock_guard lock(mutex_);
  return marks_.contains(name);
}

bool OutputFolder::has_mark(const std::string& name, const std::string& mark) const {
  const std::lock_guard lock(mutex_);
  const auto [first, last] = marks_.equal_range(name);
  return std::any_of(first, last, [&](const auto& each) { return each.second == mark; });
}

void OutputFolder::add_mark(const std::string& name, const std::string& mark) {
  const std::string line = ledger_line(name, mark);
  const std::lock_guard lock(mutex_);
  errno = ENOSPC;  // for a write that is only partial
  if (::write(ledger_.get(), line.data(), line.size()) != std::ssize(line)) {
    throw ToolError("{}: cannot write: {}", (path_ / kLedger).string(), std::strerror(errno));
  }
  marks_.emplace(name, mark);
}

// Whether the file, or the folder as a whole, is.
bool OutputFolder::is_ours(const fs::path& path) const {
  const std::string name = name_of(path);
  if (name.ends_with(kPartialSuffix)) return true;
  if (has_mark(fs::path(name).parent_path(), kLent)) return !has_mark(name, kSpared);
  if (has_mark(name, kLent)) return false;
  return is_recorded(name) && has_mark(name, digest_of_entry(path));
}

std::optional<fs::path> OutputFolder::find_foreign(const fs::path& path) const {
  if (!is_there(path) || is_ours(path)) return std::nullopt;
  const std::string name = name_of(path);
  if (!is_folder(path) || (is_recorded(name) && !has_mark(name, kLent))) return path;
  for (const fs::path& entry : entries_of(path)) {
    if (auto foreign = find_foreign(entry)) return foreign;
  }
  return std::nullopt;
}

void OutputFolder::require_ours(const fs::path& path) const {
  const std::optional<fs::path> foreign = find_foreign(path);
  if (!foreign) return;
  throw InputError(
      "{} is in the way, and {}. Move or delete it, or choose another folder.", foreign->string(),
      is_recorded(name_of(*foreign)) ? "it has changed since rvscout wrote it" : "rvscout has no record of writing it");
}

// Foreign files come first, so that --overwrite is advised only where it will help.
void OutputFolder::require_replaceable(const std::vector<fs::path>& paths, bool overwrite,
                                       std::string_view advice) const {
  for (const fs::path& path : paths) require_ours(path);
  if (const auto taken = std::ranges::find_if(paths, is_there); taken != paths.end() && !overwrite) {
    throw InputError("{} exists already: choose another folder, or pass --overwrite{}", taken->string(), advice);
  }
}

fs::path OutputFolder::vacant(const fs::path& path) const {
  fs::path candidate = path;
  for (unsigned number = 2; find_foreign(candidate); ++number) {
    candidate.replace_filename(fmt::format("{}-{}{}", path.stem().string(), number, path.extension().string()));
  }
  return candidate;
}

void OutputFolder::write(const fs::path& path, std::string_view bytes) {
  require_ours(path);
  const std::string name = name_of(path);
  const std::string mark = digest(bytes);
  add_mark(name, mark);
  write_file(path, bytes);
  const std::lock_guard lock(mutex_);
  marks_.erase(name);
  marks_.emplace(name, mark);
}

void OutputFolder::write_result(const fs::path& path, std::string_view bytes) {
  const fs::path place = vacant(path);
  if (place != path) fmt::print(stderr, "{} is yours now, so the new one is {}\n", path.string(), place.string());
  write(place, bytes);
}

void OutputFolder::write(const std::vector<NewFile>& files) {
  for (const NewFile& file : files) {
    if (file.is_link) {
      require_ours(file.path);
      remove(file.path);
      add_mark(name_of(file.path), digest_of_link(file.bytes));
      write_files({file});
    } else {
      write(file.path, file.bytes);
    }
  }
}

void OutputFolder::remove(const fs::path& path) {
  const std::string name = name_of(path);
  // A tool that is still ending may add files meanwhile. They are then left as they are.
  std::error_code in_use;
  if (is_there(path) && is_ours(path)) {
    fs::remove_all(path, in_use);
  } else if (is_folder(path) && !has_mark(name, kSpared)) {
    const std::vector<fs::path> entries = entries_of(path);
    for (const fs::path& entry : entries) {
      const bool is_in_use = loans_.contains(entry.filename() == kReceipt ? name : name_of(entry));
      if (!is_in_use) remove(entry);
    }
    if (name != "." && !entries.empty()) fs::remove(path, in_use);  // if that has emptied it
  }
  if (!is_there(path) && !loans_.contains(name)) marks_.erase(name);
}

void OutputFolder::lend(const fs::path& path) {
  remove(path);
  if (!is_folder(path)) require_ours(path);
  const std::string name = name_of(path);
  for (const fs::path& entry : entries_of(path)) add_mark(name_of(entry), kSpared);
  add_mark(name, kLent);
  loans_.insert(name);
  write_file(path / kReceipt, "");
}

void OutputFolder::end_loan(const fs::path& path) {
  for (const fs::path& entry : entries_of(path)) {
    if (!is_ours(entry)) {
      marks_.erase(name_of(entry));
    } else if (entry.filename() != kReceipt) {
      adopt(entry);
    }
  }
  marks_.erase(name_of(path));
  fs::remove(path / kReceipt);
  remove_if_empty(path);
}

// Those that were made to hold the folder go too.
void OutputFolder::remove_if_empty(const fs::path& folder) const {
  std::error_code in_use;
  for (fs::path name = name_of(folder); !name.empty() && name != "."; name = name.parent_path()) {
    if (is_folder(path_ / name)) fs::remove(path_ / name, in_use);
  }
}

void OutputFolder::set_aside(const std::vector<fs::path>& paths, std::string_view reason) const {
  if (std::ranges::none_of(paths, is_there)) return;
  fs::path aside = path_ / kSetAside;
  for (unsigned number = 2; is_there(aside); ++number) aside = path_ / fmt::format("{}-{}", kSetAside, number);
  for (const fs::path& path : paths) {
    if (!is_there(path)) continue;
    const fs::path place = aside / name_of(path);
    fs::create_directories(place.parent_path());
    // A link above the path may lead to another file system.
    std::error_code elsewhere;
    fs::rename(path, place, elsewhere);
    if (elsewhere) fs::rename(path, fs::path(path).concat("." + aside.filename().string()));
    remove_if_empty(path.parent_path());
  }
  fmt::print(stderr, "{}, so they were moved to {}\n", reason, aside.string());
}

void OutputFolder::move(const fs::path& from, const fs::path& to) {
  require_ours(to);
  add_mark(name_of(to), digest_of_entry(from));
  fs::create_directories(to.parent_path());
  fs::rename(from, to);
}

void OutputFolder::adopt(const fs::path& path) {
  const std::string name = name_of(path);
  const std::string mark = digest_of_entry(path);
  marks_.erase(name);
  add_mark(name, mark);
}

}  // namespace rvscout
