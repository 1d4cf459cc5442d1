// The folder that a run writes to.
#pragma once

#include "base/files.hpp"

namespace rvscout {

// Keeps other runs out while it lives, and leaves no empty folder behind.
class RunFolder {
 public:
  // Takes `asked`, or else the next free runs/NAME-N, or with `resume` the last that is there. Throws
  // InputError if another run is using it, or if it holds results that neither flag allows for.
  RunFolder(const fs::path& asked, const std::string& name, bool overwrite, bool resume = false);
  RunFolder(const RunFolder&) = delete;
  RunFolder& operator=(const RunFolder&) = delete;
  ~RunFolder();

  [[nodiscard]] const fs::path& path() const { return path_; }
  // Whether it holds a run to go on with.
  [[nodiscard]] bool resumes() const { return resumes_; }
  // Where an outside simulator builds and runs.
  [[nodiscard]] fs::path simulator() const;

  // A new run calls these two before and after it builds. If it never gets to the second, an
  // earlier run stays as it was. The first throws InputError if `inputs` are among that run's files.
  void make_room(const std::vector<std::string>& inputs) const;
  // Removes the files of an earlier run, and no others.
  void clear() const;

 private:
  void lock();

  fs::path path_;
  bool overwrite_;
  bool made_ = false;
  bool resumes_ = false;
  Descriptor lock_;
};

// Gives the files of a folder of programs their names, and keeps those of an earlier one from being lost.
class ProgramFolder {
 public:
  // Throws InputError if it holds programs already, unless `overwrite` lets it remove them.
  ProgramFolder(fs::path path, bool overwrite);
  // For a run that goes on with its own.
  explicit ProgramFolder(fs::path path) : path_(std::move(path)) {}
  // Without an extension.
  [[nodiscard]] fs::path program(u64 index) const;
  [[nodiscard]] fs::path finding(const std::string& name) const;

 private:
  fs::path path_;
};

}  // namespace rvscout
