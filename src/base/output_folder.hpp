// A folder that the user named for results. It may hold the user's own files too, so rvscout keeps a
// ledger there of what it wrote, and replaces or removes only what still matches that ledger.
#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <set>

#include "base/files.hpp"

namespace rvscout {

// Every path that a member takes must start with the folder's own. Only `write` may be called from
// several threads at once.
class OutputFolder {
 public:
  static constexpr std::string_view kLedger = ".rvscout";

  // Makes the folder if need be, and keeps other commands out of it, on any host, while this lives.
  // If nothing is written, a folder that this made (or that the caller has just made) goes again.
  // Throws InputError if it is in use or cannot be written.
  explicit OutputFolder(fs::path path, bool just_made = false);
  OutputFolder(const OutputFolder&) = delete;
  OutputFolder& operator=(const OutputFolder&) = delete;
  ~OutputFolder();

  [[nodiscard]] const fs::path& path() const { return path_; }
  [[nodiscard]] bool had_ledger() const { return had_ledger_; }

  // A file, at or below the path, that rvscout did not write or that has changed since.
  [[nodiscard]] std::optional<fs::path> find_foreign(const fs::path& path) const;
  // Throws InputError if there is such a file.
  void require_ours(const fs::path& path) const;
  // Throws InputError unless each of the paths is free, or else is ours and `overwrite` is set.
  // `advice` follows the error's advice to pass --overwrite.
  void require_replaceable(const std::vector<fs::path>& paths, bool overwrite, std::string_view advice = "") const;
  // The path if nothing foreign is there, or else the first such among NAME-2, NAME-3 and so on.
  [[nodiscard]] fs::path vacant(const fs::path& path) const;

  // Both throw InputError if a foreign file is in the way, and ToolError if they cannot write.
  void write(const fs::path& path, std::string_view bytes);
  void write(const std::vector<NewFile>& files);
  // For a result of long work. If the user has put a file in its way meanwhile, it takes a vacant name.
  void write_result(const fs::path& path, std::string_view bytes);
  // Removes what is ours at or below the path. It passes over folders below it that are on loan.
  void remove(const fs::path& path);

  // Removes what is ours at the path, and lends a folder there to another program. All that appears in
  // it from now until this object's end is ours. If this process is killed, the next one ends the loan.
  void lend(const fs::path& path);
  // Moves something that is ours to a path that is free.
  void move(const fs::path& from, const fs::path& to);
  // Moves files that may or may not be ours to a new folder, previous or previous-N, and says why.
  void set_aside(const std::vector<fs::path>& paths, std::string_view reason) const;
  // Enters the file or the whole folder in the ledger, as it stands. The caller knows it to be ours.
  void adopt(const fs::path& path);

 private:
  void lock();
  void read_ledger();
  void rewrite_ledger();
  void end_loan(const fs::path& path);
  void end_abandoned_loans(const timespec& last_alive);
  void remove_if_empty(const fs::path& folder) const;
  [[nodiscard]] std::string name_of(const fs::path& path) const;
  [[nodiscard]] bool is_recorded(const std::string& name) const;
  [[nodiscard]] bool has_mark(const std::string& name, const std::string& mark) const;
  void add_mark(const std::string& name, const std::string& mark);
  [[nodiscard]] bool is_ours(const fs::path& path) const;

  fs::path path_;
  fs::path absolute_;
  bool made_;
  bool had_ledger_ = false;
  Descriptor ledger_;
  mutable std::mutex mutex_;
  // By name within the folder: the digests that rvscout's file or folder may have, or the state of a loan.
  std::multimap<std::string, std::string> marks_;
  std::set<std::string> loans_;  // that this object made
};

}  // namespace rvscout
