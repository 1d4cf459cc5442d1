// A core as its target file describes it: its sources, its ports, what it implements, and the
// user's limits on what is generated. docs/targets.md lists the keys.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "arch/profile/profile.hpp"
#include "arch/program/program.hpp"
#include "base/files.hpp"
#include "coverage/model/scope.hpp"
#include "design/target/protocols.hpp"
#include "gen/constraints.hpp"

namespace rvscout {

// A port, or some of its bits: "name", "name[3]" or "name[7:4]", with "!" in front if active low.
struct Wire {
  std::string port;
  unsigned low = 0;
  unsigned width = 0;  // 0 for the whole port
  bool inverted = false;
  std::string place;  // in the target file
};

// A pinned package on PyPI that holds a core's sources.
struct Package {
  std::string name;
  std::string version;
  std::string sha256;
  std::string root;  // the upstream repository's place in it
};

struct Rtl {
  // Paths are relative to this. Empty if the sources come from a package, or with rvscout.
  fs::path root;
  std::optional<Package> package;
  std::string top;
  std::vector<std::string> files;
  std::vector<std::string> include_dirs;
  std::vector<std::string> defines;     // NAME or NAME=VALUE
  std::vector<std::string> parameters;  // NAME=VALUE
  std::vector<std::string> verilator_args;

  // An expression in the top module, which the model shows as an output named `probe_name(n)`.
  struct Probe {
    std::string expression;
    std::string file;
    u32 line = 0;
  };
  std::vector<Probe> probes;
  static std::string probe_name(std::size_t index) { return "rvscout_probe" + std::to_string(index); }
};

enum class Carries : u8 { both, fetch, data };
constexpr auto kCarriesNames = std::to_array<std::string_view>({"both", "fetch", "data"});

struct BusSpec {
  Protocol protocol = Protocol::valid_ready;
  Carries carries = Carries::both;
  unsigned least_waits = 0;
  bool word_address = false;                       // the address counts words, not bytes
  std::map<std::string, Wire, std::less<>> wires;  // by the protocol's name for each
};

struct TraceSpec {
  std::string rvfi_prefix;                         // every port with this prefix is used
  std::map<std::string, Wire, std::less<>> wires;  // by RVFI's name for each
  std::vector<std::array<Wire, 3>> writes;         // of the register file: valid, address, data
  std::string place;

  [[nodiscard]] bool absent() const { return rvfi_prefix.empty() && wires.empty() && writes.empty(); }
};

struct Ports {
  std::vector<Wire> clocks;  // all in step
  Wire reset;
  bool random_start = true;  // of the state that reset leaves alone; otherwise it is zero
  unsigned reset_cycles = 4;
  unsigned hang_cycles = 10'000;
  std::vector<std::pair<Wire, u64>> ties;
  std::vector<BusSpec> buses;
  TraceSpec trace;
  std::map<u8, Wire> interrupts;  // by line
};

// How to run a simulator other than the built-in Verilator. docs/simulators.md lists the placeholders.
struct Commands {
  using Command = std::vector<std::string>;
  std::string name;
  std::vector<Command> build;
  std::vector<Command> run;
  std::vector<Command> dump;
  std::map<std::string, std::string> files;  // to write in each program's folder
  std::string trace = "{job}/trace.txt";
  std::string coverage;  // empty if there is none
  std::string database;
  std::string instance = "rvscout_tb.dut";  // the core, in the report
  std::vector<std::string> busy;
  std::vector<std::string> assertion;
  fs::path here;            // the folder of the file that has them
  unsigned timeout = 3600;  // these four are in seconds
  unsigned build_timeout = 4 * 3600;
  unsigned retry_for = 3600;
  unsigned retry_wait = 10;
  unsigned shrink_runs = 300;

  // Whether any command or file have this placeholder.
  [[nodiscard]] bool use(std::string_view placeholder) const;
  [[nodiscard]] bool play_schedules() const { return use("{stimulus}") || use("{schedule}"); }
};

// What the user called a target, in a form that works from any folder.
struct TargetName {
  std::string name;
  std::string source_dir;
  std::string simulator;  // a template, or a file of commands

  // With whatever `changes` sets in its place. Another target has other sources.
  [[nodiscard]] TargetName changed_by(const TargetName& changes) const {
    if (!changes.name.empty()) return changes;
    return {name, changes.source_dir.empty() ? source_dir : changes.source_dir,
            changes.simulator.empty() ? simulator : changes.simulator};
  }
};

struct Target {
  std::string name;
  Rtl rtl;
  Ports ports;
  Profile profile;
  Constraints constraints;
  Scope scope;
  // How programs that we did not generate end. By default it follows from their symbols.
  std::optional<Ending> ending;
  u64 signature_address = 0;
  bool built_in = false;
  TargetName named;
  std::optional<Commands> commands;
  std::string digest;  // of every file that describes it
};

// The names of the built-in targets, and the text of one.
std::vector<std::string> built_in_targets();
std::string_view built_in_target(std::string_view name);

// `name` is a file or a built-in target. A `source_dir` replaces the root of its sources.
// Throws InputError.
Target load_target(const TargetName& named);
inline Target load_target(const std::string& name, const fs::path& source_dir = {}) {
  return load_target(TargetName{name, source_dir});
}

// The names of the templates for other simulators, and the text of one.
std::vector<std::string> simulator_templates();
std::string_view simulator_template(std::string_view name);

// Reads a target from the text of a file that need not exist yet.
Target parse_target(std::string_view text, const std::string& path);

// The folder that the target's paths are relative to. Downloads its package if that is missing,
// and says so on standard error.
fs::path obtain_sources(const Rtl& rtl);

}  // namespace rvscout
