// The folder that a run writes to.
#pragma once

#include "base/files.hpp"

namespace rvscout {

// Keeps other runs out while it lives, and leaves no empty folder behind.
class RunFolder {
 public:
  // Takes `asked`, or else the next free runs/NAME-N. Throws InputError if it holds a run already,
  // unless `overwrite`.
  RunFolder(const fs::path& asked, const std::string& name, bool overwrite);
  RunFolder(const RunFolder&) = delete;
  RunFolder& operator=(const RunFolder&) = delete;
  ~RunFolder();

  [[nodiscard]] const fs::path& path() const { return path_; }
  // Removes the files of an earlier run, and no others. Throws InputError if `inputs` are among them.
  void clear(const std::vector<std::string>& inputs) const;

 private:
  fs::path path_;
  bool made_ = false;
  Descriptor lock_;
};

// Gives the files of a folder of programs their names, and keeps those of an earlier one from being lost.
class ProgramFolder {
 public:
  // Throws InputError if it holds programs already, unless `overwrite` lets it remove them.
  ProgramFolder(fs::path path, bool overwrite);
  // Without an extension.
  [[nodiscard]] fs::path program(u64 index) const;
  [[nodiscard]] fs::path finding(const std::string& name) const;

 private:
  fs::path path_;
};

}  // namespace rvscout
