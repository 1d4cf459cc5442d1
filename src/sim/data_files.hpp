// The files that RTL reads while it runs, as with `$readmemh`.
#pragma once

#include <map>
#include <set>

#include "design/target/target.hpp"

namespace rvscout {

// Each file is read once, so that an edit in the middle of a run changes none of its programs.
class DataFiles {
 public:
  DataFiles() = default;
  // A name is looked for from the root of the sources, then in the include folders and beside the
  // listed files, and last from the current folder.
  DataFiles(const Rtl& rtl, const fs::path& root);

  // The contents, or null if there is no such file.
  const std::string* find(const std::string& name);
  // Finds those of the names whose files look like a memory's contents. Another may be the RTL's own log.
  void expect(const std::set<std::string>& names);
  // Whether the RTL may read any.
  [[nodiscard]] bool is_used() const { return is_used_; }
  // By name, those that have been asked for.
  [[nodiscard]] const std::map<std::string, std::string>& found() const { return found_; }
  [[nodiscard]] std::string digest() const;
  // Throws InputError, for a file that the RTL cannot do without.
  [[noreturn]] void report_missing(const std::string& name) const;

  void serialize(auto& archive) { archive(folders_, found_); }

 private:
  std::vector<std::string> folders_;
  std::map<std::string, std::string> found_;
  bool is_used_ = false;
};

// The strings in the sources, defines and parameters that may name such a file. A name often comes
// through a parameter, so this takes any that is not plainly for something else.
std::set<std::string> data_file_names(const Rtl& rtl, const fs::path& root, const std::set<std::string>& sources);

// The names that `include` directives in the text give.
std::set<std::string> included_names(std::string_view verilog);

}  // namespace rvscout
