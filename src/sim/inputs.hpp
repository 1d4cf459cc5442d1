// All that a build of the RTL depends on, beside its command line.
#pragma once

#include <chrono>
#include <set>

#include "design/target/target.hpp"

namespace rvscout {

// What Verilator read, and where it looked. A file that a search would now find first changes the
// design as surely as an edit does. Paths below the root of the sources are relative to it, so that
// one record serves every copy of a checkout.
class Inputs {
 public:
  Inputs() = default;
  // From the output that `command` has just left in `scratch`. `searching` is what the same command
  // prints when its only source is kAbsentModule. Files in `scratch` are left out.
  Inputs(const Rtl& rtl, const fs::path& root, const fs::path& scratch, const std::vector<std::string>& command,
         std::string_view searching);
  static constexpr std::string_view kAbsentModule = "rvscout_absent_module";

  // Of all those files as they are now, and of the environment variables that their paths may use.
  [[nodiscard]] std::string digest(const fs::path& root) const;
  // Whether any of them was written, moved or linked at that time or later.
  [[nodiscard]] bool changed_since(const fs::path& root, std::chrono::system_clock::time_point time) const;
  // Strings in the sources that may name a data file.
  [[nodiscard]] const std::set<std::string>& data_names() const { return data_names_; }

  bool operator==(const Inputs&) const = default;
  void serialize(auto& archive) { archive(files_, folders_, names_, extensions_, variables_, data_names_); }

 private:
  void add_file(const Rtl& rtl, const fs::path& root, const fs::path& path);
  void add_variables(std::string_view text);
  [[nodiscard]] std::set<std::string> present_files(const fs::path& root) const;

  std::set<std::string> files_;
  // A search tries each name, with each extension, in each folder.
  std::set<std::string> folders_;
  std::set<std::string> names_;
  std::set<std::string> extensions_{""};
  std::set<std::string> variables_;
  std::set<std::string> data_names_;
};

// Whether every file is still as it was when the Verilator that wrote to `scratch` opened it.
bool are_as_read(const fs::path& root, const fs::path& scratch);

// For a simulator that does not say what it read: the listed files, the Verilog beside them or in an
// include folder, and all that those include.
std::set<std::string> likely_sources(const Rtl& rtl, const fs::path& root);

}  // namespace rvscout
