#include "sim/verilator/build.hpp"

#include <fmt/format.h>

#include <cereal/types/set.hpp>
#include <random>
#include <regex>

#include "base/bytes.hpp"
#include "base/error.hpp"
#include "base/process.hpp"
#include "base/text.hpp"
#include "sim/inputs.hpp"
#include "sim/verilator/cached_binary.hpp"
#include "sim/verilator/compile.hpp"
#include "sim/verilator/fast/rewrite.hpp"

namespace rvscout {
namespace {

std::string ask_verilator(const std::vector<std::string>& arguments) {
  const Completed done = run_process(arguments);
  const auto lines = split(done.output, "\n");
  if (done.status != 0 || lines.empty()) throw ToolError("`{}` failed:\n{}", fmt::join(arguments, " "), done.output);
  return std::string(lines.back());
}

// Verilator takes each probe for the first line of a file that has the probe's name.
std::string first_errors(std::string output, const Rtl& rtl) {
  constexpr std::size_t kLongest = 4000;
  const std::size_t first = output.find("%Error");
  output = output.substr(first == std::string::npos ? 0 : first, kLongest);
  for (std::size_t i = 0; i < rtl.probes.size(); ++i) {
    const std::string ours = Rtl::probe_name(i) + ":1:";
    const std::string theirs = fmt::format("{}:{}:", rtl.probes[i].file, rtl.probes[i].line);
    for (std::size_t at = 0; (at = output.find(ours, at)) != std::string::npos; at += theirs.size()) {
      output.replace(at, ours.size(), theirs);
    }
  }
  return output;
}

// A module that is bound into the top one, and keeps each probe's value where the harness can read it.
// It does not name the target file, or else every edit of that file would cost a build.
std::string probe_module(const Rtl& rtl) {
  if (rtl.probes.empty()) return "";
  std::vector<std::string> ports;
  std::vector<std::string> connections;
  for (const Rtl::Probe& probe : rtl.probes) {
    const std::string name = Rtl::probe_name(ports.size());
    ports.push_back(fmt::format("input wire [63:0] {} /* verilator public_flat_rd */", name));
    connections.push_back(fmt::format("\n`line 1 \"{0}\" 0\n.{0}(64'({{{1}}}))", name, probe.expression));
  }
  return fmt::format(
      "/* verilator coverage_off */\nmodule rvscout_probes ({});\nendmodule\nbind {} rvscout_probes rvscout ({});\n",
      fmt::join(ports, ",\n"), rtl.top, fmt::join(connections, ","));
}

void write_ports(const fs::path& dir, const Rtl& rtl) {
  std::string text;
  for (const PortDeclaration& port : declared_ports(read_file(dir / "Vtop.h"))) {
    // Verilator escapes a double underscore, and a word that C++ reserves.
    const std::string name =
        std::regex_replace(std::regex_replace(port.member, std::regex("^__SYM__"), ""), std::regex("___05F"), "__");
    text += fmt::format("PORT(\"{}\", {}, {}, {})\n", name, port.member, port.width, port.input);
  }
  const std::string header = rtl.probes.empty() ? "" : read_file(dir / "Vtop___024root.h");
  for (std::size_t i = 0; i < rtl.probes.size(); ++i) {
    const std::size_t end = header.find(fmt::format("__DOT__{};", Rtl::probe_name(i)));
    const std::size_t start = header.rfind(' ', end) + 1;
    text +=
        fmt::format("PORT(\"{0}\", {1}__DOT__{0}, 64, false)\n", Rtl::probe_name(i), header.substr(start, end - start));
  }
  write_file(dir / "ports.inc", text);
}

// The models of one command line, in a folder of the cache. Only Verilator can tell what that command
// reads, so the folder has a record of each set of inputs that it has met, and a model is named by
// the digest of its inputs. Finding a model writes nothing, so the cache may be read-only.
class Family {
 public:
  Family(const Rtl& rtl, Flavour flavour, Built& built) : rtl_(rtl), flavour_(flavour), built_(built) {
    const std::string recipe =
        fmt::format("{}\n{}\n{}\n{}\n{}", flavour == Flavour::fast ? fast::kRevision : 0, built.verilator,
                    compile_recipe(), probe_module(rtl), fmt::join(command(rtl), "\n"));
    dir_ = cache_dir() / "models" / digest(recipe);
  }

  void obtain() {
    if (find()) return;
    const Descriptor lock = lock_file(dir_ / "lock");
    if (!find()) build();
  }

 private:
  [[nodiscard]] std::vector<std::string> command(const Rtl& rtl) const {
    std::vector<std::string> words = verilator_command(rtl, flavour_ != Flavour::waves);
    if (flavour_ == Flavour::waves) words.insert(words.end(), {"--trace-fst", "--trace-structs"});
    return words;
  }

  [[nodiscard]] fs::path note() const { return fs::path(built_.library).replace_extension("slow"); }

  // Names the model of these inputs, and returns whether the cache has it.
  bool take(const Inputs& inputs, const std::string& state) {
    built_.library = dir_ / (digest(to_bytes(inputs) + state) + ".so");
    if (!is_intact(built_.library)) return false;
    if (fs::exists(note())) built_.slow_because = read_file(note());
    built_.data.expect(inputs.data_names());
    return true;
  }

  bool find() {
    return std::ranges::any_of(entries_of(dir_, R"(\w+\.inputs)"), [&](const fs::path& record) {
      std::string bytes = read_file(record);
      if (digest(bytes) != record.stem()) return false;
      Inputs inputs;
      from_bytes(std::move(bytes), inputs);
      return take(inputs, inputs.digest(built_.root));
    });
  }

  // Each has a folder of its own, as a Verilator whose run was killed may still be writing to the last.
  [[nodiscard]] fs::path new_scratch() const {
    std::error_code in_use;
    for (const fs::path& earlier : entries_of(dir_, R"(scratch-\d+)")) fs::remove_all(earlier, in_use);
    return dir_ / fmt::format("scratch-{}", std::random_device()());
  }

  [[nodiscard]] Inputs verilate(const fs::path& scratch) const {
    std::vector<std::string> words = command(rtl_);
    if (!rtl_.probes.empty()) write_file(words.emplace_back(scratch / "probes.sv"), probe_module(rtl_));
    words.insert(words.end(), {"--Mdir", scratch});
    const Completed done = run_process(words, built_.root);
    if (done.status != 0) throw InputError("Verilator cannot build {}:\n{}", rtl_.top, first_errors(done.output, rtl_));

    Rtl absent = rtl_;
    absent.files = {std::string(Inputs::kAbsentModule)};
    words = command(absent);
    words.insert(words.end(), {"--Mdir", scratch / "search"});
    return {rtl_, built_.root, scratch, command(rtl_), run_process(words, built_.root).output};
  }

  // The digest is taken after Verilator has run, and so holds for its output only if nothing changed meanwhile.
  void build() {
    constexpr int kMostTries = 5;
    fmt::print(stderr, "Building {} with {}\n", rtl_.top, built_.verilator);
    Inputs last;
    for (int tries = 0; tries < kMostTries; ++tries) {
      const fs::path scratch = new_scratch();
      const std::string before = last.digest(built_.root);
      const auto began = std::chrono::system_clock::now();
      Inputs inputs = verilate(scratch);
      const std::string after = inputs.digest(built_.root);
      // A first try has only the files' times to go by, and a file server's clock may be ahead of ours.
      const bool is_calm = inputs == last ? after == before : !inputs.changed_since(built_.root, began);
      if (is_calm && are_as_read(built_.root, scratch)) return compile(scratch, inputs, after);
      last = std::move(inputs);
    }
    throw ToolError("the sources of {} changed each time that Verilator read them, {} times over", rtl_.top,
                    kMostTries);
  }

  void compile(const fs::path& scratch, const Inputs& inputs, const std::string& state) {
    const std::string record = to_bytes(inputs);
    write_file(dir_ / (digest(record) + ".inputs"), record);
    if (!take(inputs, state)) {
      write_ports(scratch, rtl_);
      if (const auto why = flavour_ == Flavour::fast ? fast::rewrite_model(scratch, built_.verilator) : std::nullopt) {
        write_file(note(), "the fast path is off, as " + *why);
      }
      const fs::path include = fs::path(ask_verilator({"verilator", "--getenv", "VERILATOR_ROOT"})) / "include";
      cache_binary(compile_model(scratch, include, built_.verilator, flavour_ == Flavour::waves), built_.library);
      if (!take(inputs, state)) throw ToolError("{}: it does not read back as it was written", built_.library.string());
    }
    if (std::getenv("RVSCOUT_KEEP_BUILD") == nullptr) fs::remove_all(scratch);
  }

  const Rtl& rtl_;
  Flavour flavour_;
  Built& built_;
  fs::path dir_;
};

}  // namespace

std::string verilator_version() {
  constexpr std::pair kOldest{5, 6};
  std::string text = ask_verilator({"verilator", "--version"});
  std::smatch number;
  if (std::regex_search(text, number, std::regex(R"(Verilator v?(\d{1,4})\.(\d{1,4}))")) &&
      std::pair{std::stoi(number[1]), std::stoi(number[2])} < kOldest) {
    throw ToolError("{} is too old: rvscout needs Verilator {}.{:03} or later, first on the PATH", number.str(),
                    kOldest.first, kOldest.second);
  }
  return text;
}

std::vector<std::string> verilator_command(const Rtl& rtl, bool coverage) {
  // Flattening gives each instance counters of its own.
  std::vector<std::string> command{"verilator",
                                   "--cc",
                                   "--flatten",
                                   "--assert",
                                   "--prefix",
                                   "Vtop",
                                   "--x-initial",
                                   "unique",
                                   "--x-assign",
                                   "fast",
                                   "-O3",
                                   "--no-timing",
                                   "--relative-includes",
                                   "-Wno-fatal",
                                   "-Wno-lint",
                                   "-Wno-style",
                                   "-Wno-ENUMVALUE",
                                   "--top-module",
                                   rtl.top};
  for (const std::string& dir : rtl.include_dirs) command.push_back("-I" + dir);
  for (const std::string& define : rtl.defines) command.push_back("-D" + define);
  for (const std::string& parameter : rtl.parameters) command.push_back("-G" + parameter);
  if (coverage) command.emplace_back("--coverage");
  command.insert(command.end(), rtl.verilator_args.begin(), rtl.verilator_args.end());
  for (const std::string& file : rtl.files)
    command.push_back(file.starts_with('-') || file.starts_with('+') ? "./" + file : file);
  return command;
}

std::vector<PortDeclaration> declared_ports(const std::string& header) {
  // As in VL_IN8(&clk,0,0), VL_OUTW(&x,95,0,3) and, for an array, VL_IN64((&x)[2],33,0).
  const std::regex pattern(R"(VL_(IN|OUT|INOUT)(?:8|16|64|W)?\((?:&(\w+)|\(&(\w+)\)[^,]*),(-?\d+),(-?\d+))");
  std::vector<PortDeclaration> ports;
  for (std::sregex_iterator it(header.begin(), header.end(), pattern), end; it != end; ++it) {
    const std::smatch& match = *it;
    const auto width = static_cast<unsigned>(std::abs(std::stoi(match[4]) - std::stoi(match[5])) + 1);
    ports.push_back({match[match[2].matched ? 2 : 3], width, match[1] != "OUT"});
  }
  return ports;
}

Built build_model(const Rtl& rtl, Flavour flavour) {
  Built built{.root = obtain_sources(rtl), .verilator = verilator_version()};
  for (const std::string& file : rtl.files) {
    if (!fs::is_regular_file(built.root / file)) throw InputError("{}: no such file", (built.root / file).string());
  }
  built.data = DataFiles(rtl, built.root);
  Family(rtl, flavour, built).obtain();
  return built;
}

}  // namespace rvscout
