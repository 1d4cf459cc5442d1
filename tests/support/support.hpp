// What many tests need.
#pragma once

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "arch/isa/isa.hpp"
#include "base/error.hpp"
#include "base/files.hpp"

namespace rvscout {

using testing::HasSubstr;
using testing::Not;
using Words = std::vector<std::string>;

// Every extension that rvscout has, to follow "rv32i" or "rv64i".
inline const std::string modelled_extensions = "mac_zicntr_zicond_zicsr_zifencei_zihpm_zcb_zba_zbb_zbc_zbkb_zbs";

// The binary under test.
const char* rvscout_path();

// A folder that lasts as long as the test.
class Scratch {
 public:
  Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  [[nodiscard]] std::string operator/(const std::string& name) const { return dir_ / name; }
  // Returns the file's path.
  std::string write(const std::string& name, std::string_view text) const;
  [[nodiscard]] std::string read(const std::string& name) const { return read_file(dir_ / name); }

  // These run in the folder. `must` fails the test unless the command succeeds.
  [[nodiscard]] Completed run(const Words& command) const { return run_process(command, dir_); }
  std::string must(const Words& command) const;
  [[nodiscard]] Completed rvscout(Words arguments) const;

  // Links assembly at 0x80000000, after a `_start` label and before `pass`, `tohost` and `scratch`.
  std::string link(const std::string& name, const std::string& code, const std::string& isa = "rv32imc_zicsr") const;

 private:
  fs::path dir_;
};

// A built-in target's name, as a test may have it.
inline std::string name_of(const testing::TestParamInfo<std::string>& test) {
  return test.param == "ibex-max" ? "ibex_max" : test.param;
}

bool on_path(const std::string& program);

// Fails the test unless `from` occurs.
std::string replaced(std::string text, std::string_view from, std::string_view to);

// The message of the InputError that the action throws.
std::string refusal(const std::function<void()>& action);

}  // namespace rvscout
