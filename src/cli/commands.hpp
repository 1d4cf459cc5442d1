// The commands, apart from the parsing of their arguments. Each returns the exit status.
#pragma once

#include <set>

#include "arch/program/formats.hpp"
#include "run/loop/options.hpp"
#include "run/store/folder.hpp"
#include "status.hpp"

namespace rvscout {

struct SimulateArguments {
  TargetName target{"demo"};
  RunOptions run{.jobs = processor_count()};
  std::string out;
  bool overwrite = false;
  std::vector<std::string> fail_under;
};

struct RunArguments : SimulateArguments {
  Search search;
  std::string from;
  std::string save_programs;
  bool resume = false;
  double checkpoint_seconds = 5;
  std::set<std::string> given;  // the names of the options on the command line, and `target`
};
int run_command(RunArguments arguments);
// Each of `programs` is an ELF file, or a folder to look through.
int check_command(SimulateArguments arguments, const std::vector<std::string>& programs);

// These two take the target from the files, apart from what `target` sets.
struct ReplayArguments {
  std::string finding;
  TargetName target;
  bool waves = false;
};
int replay_command(const ReplayArguments& arguments);

struct SuiteArguments {
  std::string run;
  TargetName target;
  std::string out;
  bool overwrite = false;
  unsigned jobs = processor_count();
};
int suite_command(const SuiteArguments& arguments);

struct GenArguments {
  std::string target = "demo";
  std::string isa;  // in place of the target
  u64 count = 1;
  u64 length = 1000;
  u64 seed = 1;
  std::string out;
  bool overwrite = false;
  unsigned jobs = processor_count();
  std::vector<FileFormat> formats{FileFormat::elf};
};
int gen_command(const GenArguments& arguments);

struct InitArguments {
  Rtl rtl;
  std::vector<std::string> lists;
  std::vector<std::string> relative_lists;
  std::vector<std::string> ties;
  std::string isa;
  std::string out;
  bool overwrite = false;
};
int init_command(InitArguments arguments);

}  // namespace rvscout
