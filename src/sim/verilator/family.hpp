// A folder of the cache for all that one command line of Verilator's has made. Only Verilator can tell
// what that command reads, so the folder has a record of each set of inputs that it has met, and a
// product is named by the digest of its inputs.
#pragma once

#include <functional>

#include "sim/inputs.hpp"

namespace rvscout {

class Family {
 public:
  // The command line for some RTL, without its output folder.
  using Command = std::function<std::vector<std::string>(const Rtl&)>;

  struct Member {
    Inputs inputs;
    fs::path stem;  // the path of its product, without an extension
  };

  // The RTL must outlive this. `root` is the folder of its sources.
  Family(const Rtl& rtl, fs::path root, fs::path dir, Command command)
      : rtl_(rtl), root_(std::move(root)), dir_(std::move(dir)), command_(std::move(command)) {}

  // Offers what each record would be named with the sources as they are now, until `take` accepts one.
  // It writes nothing, so the cache may be read-only.
  bool find(const std::function<bool(const Member&)>& take) const;

  // Calls `verilate`, which must run the command with its output in `scratch`, until the sources have
  // stayed the same throughout a call. Only then does the name hold for that output. Throws ToolError.
  Member make(const fs::path& scratch, const std::function<void()>& verilate) const;

  // Lets `find` offer it.
  void record(const Member& member) const;

  [[nodiscard]] const fs::path& dir() const { return dir_; }

 private:
  [[nodiscard]] Member named(const Inputs& inputs, const std::string& state) const;
  [[nodiscard]] Inputs inputs_in(const fs::path& scratch) const;

  const Rtl& rtl_;
  fs::path root_;
  fs::path dir_;
  Command command_;
};

}  // namespace rvscout
