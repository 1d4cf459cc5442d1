// The folders that a run and a set of programs are written to.
#pragma once

#include "arch/program/formats.hpp"
#include "base/output_folder.hpp"

namespace rvscout {

class RunFolder : public OutputFolder {
 public:
  static constexpr std::string_view kJunitFile = "junit.xml";

  struct Use {
    bool overwrite = false;
    bool resume = false;
    bool checks = false;  // directed programs, and so writes a JUnit file
  };

  // Takes `asked`, or else the next free runs/NAME-N, or with `resume` the last that is there. Throws
  // InputError if another run is using it, if it holds results that neither flag allows for, or if a
  // file of the user's has a name that the run may need.
  RunFolder(const fs::path& asked, const std::string& name, Use use);

  // Whether it holds a run to go on with.
  [[nodiscard]] bool resumes() const { return resumes_; }
  // Where an outside simulator builds and runs.
  [[nodiscard]] fs::path simulator() const;

  // Throws InputError if `clear` would remove any of these files.
  void protect(const std::vector<std::string>& inputs) const;
  // Removes the files of an earlier run, and no others. A new run calls it only once it has built, so
  // that a mistake in the RTL costs no results.
  void clear();
  // Moves the results that no ledger vouches for out of the way. `clear` does so too.
  void set_aside_unlisted();

 private:
  struct Choice {
    fs::path path;
    bool just_made = false;
  };
  static Choice choose(const fs::path& asked, const std::string& name, bool resume);
  RunFolder(const Choice& choice, Use use);

  [[nodiscard]] std::vector<fs::path> results() const;

  bool checks_;
  bool is_unlisted_;  // it holds a run, but no ledger
  bool resumes_ = false;
};

// Whether an entry below `top` is where a run, at or below `top`, keeps copies of its programs. The
// folder `out` counts as a run's.
bool is_copy_in_run(const fs::path& top, const fs::path& entry, const fs::path& out);

// Gives the files of a folder of programs their names.
class ProgramFolder {
 public:
  // The folder must outlive this. Throws InputError if it holds programs already, unless they are
  // ours and `overwrite` is set.
  ProgramFolder(OutputFolder& folder, bool overwrite, bool with_findings = false);

  // Removes the earlier programs.
  void clear();
  // It may be called from several threads at once.
  void write(u64 index, const Program& program, const InstructionSet& set, FileFormat format);
  void write_finding(const std::string& name, std::string_view elf);

 private:
  OutputFolder& folder_;
  std::vector<fs::path> earlier_;
};

}  // namespace rvscout
