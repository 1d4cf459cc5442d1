#include "sim/verilator/build.hpp"

#include <fmt/format.h>

#include <random>
#include <regex>

#include "base/error.hpp"
#include "base/process.hpp"
#include "base/text.hpp"
#include "design/netlist/design.hpp"
#include "sim/verilator/cached_binary.hpp"
#include "sim/verilator/compile.hpp"
#include "sim/verilator/family.hpp"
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

void write_ports(const fs::path& dir, const Rtl& rtl, const Design& design) {
  std::string text;
  const std::string declarations = read_file(dir / "Vtop.h");
  for (const Design::Net& net : design.top().nets) {
    if (net.direction == Design::Net::Direction::none || design.types[net.type].width == 0) continue;
    text += fmt::format("PORT({:?}, {}, {}, {})\n", net.name, member_of(net.symbol, declarations),
                        design.types[net.type].width, net.direction != Design::Net::Direction::output);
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

// Finds or builds the model of one command line.
class Builder {
 public:
  Builder(const Rtl& rtl, Flavour flavour, Built& built)
      : rtl_(rtl),
        flavour_(flavour),
        built_(built),
        family_(rtl, built.root, cache_dir() / "models" / digest(recipe()),
                [this](const Rtl& any) { return command(any); }) {}

  void obtain() {
    if (find()) return;
    const Descriptor lock = lock_file(family_.dir() / "lock");
    if (!find()) build();
  }

 private:
  [[nodiscard]] std::vector<std::string> command(const Rtl& rtl) const {
    std::vector<std::string> words = verilator_command(rtl, flavour_ != Flavour::waves);
    if (flavour_ == Flavour::waves) words.insert(words.end(), {"--trace-fst", "--trace-structs"});
    return words;
  }

  [[nodiscard]] std::string recipe() const {
    return fmt::format("{}\n{}\n{}\n{}\n{}", flavour_ == Flavour::fast ? fast::kRevision : 0, built_.verilator,
                       compile_recipe(), probe_module(rtl_), fmt::join(command(rtl_), "\n"));
  }

  [[nodiscard]] fs::path note() const { return fs::path(built_.library).replace_extension("slow"); }

  // Names the member's model, and returns whether the cache has it.
  bool take(const Family::Member& member) {
    built_.library = fs::path(member.stem) += ".so";
    if (!is_intact(built_.library)) return false;
    if (fs::exists(note())) built_.slow_because = read_file(note());
    built_.data.expect(member.inputs.data_names());
    return true;
  }

  bool find() {
    if (!family_.find([&](const Family::Member& member) { return take(member); })) return false;
    built_.elaboration = elaborate(rtl_, built_.root, built_.verilator);
    return true;
  }

  // Each has a folder of its own, as a Verilator whose run was killed may still be writing to the last.
  [[nodiscard]] fs::path new_scratch() const {
    std::error_code in_use;
    for (const fs::path& earlier : entries_of(family_.dir(), R"(scratch-\d+)")) fs::remove_all(earlier, in_use);
    return family_.dir() / fmt::format("scratch-{}", std::random_device()());
  }

  // The design is taken here, while the sources are watched, so that its ports are those of the model.
  void verilate(const fs::path& scratch) const {
    std::vector<std::string> words = command(rtl_);
    if (!rtl_.probes.empty()) write_file(words.emplace_back(scratch / "probes.sv"), probe_module(rtl_));
    words.insert(words.end(), {"--Mdir", scratch});
    const Completed done = run_process(words, built_.root);
    if (done.status != 0) throw InputError("Verilator cannot build {}:\n{}", rtl_.top, first_errors(done.output, rtl_));
    built_.elaboration = elaborate(rtl_, built_.root, built_.verilator);
  }

  void build() {
    fmt::print(stderr, "Building {} with {}\n", rtl_.top, built_.verilator);
    const fs::path scratch = new_scratch();
    const Family::Member member = family_.make(scratch, [&] { verilate(scratch); });
    family_.record(member);
    if (!take(member)) compile(scratch, member);
    if (std::getenv("RVSCOUT_KEEP_BUILD") == nullptr) fs::remove_all(scratch);
  }

  void compile(const fs::path& scratch, const Family::Member& member) {
    const Elaboration& elaboration = built_.elaboration;
    if (!elaboration.design) throw ToolError("the ports of {} are not known, as {}", rtl_.top, elaboration.problem);
    write_ports(scratch, rtl_, *elaboration.design);
    if (const auto why = flavour_ == Flavour::fast ? fast::rewrite_model(scratch, built_.verilator) : std::nullopt) {
      write_file(note(), "the fast path is off, as " + *why);
    }
    const fs::path include = fs::path(ask_verilator({"verilator", "--getenv", "VERILATOR_ROOT"})) / "include";
    cache_binary(compile_model(scratch, include, built_.verilator, flavour_ == Flavour::waves), built_.library);
    if (!take(member)) throw ToolError("{}: it does not read back as it was written", built_.library.string());
  }

  const Rtl& rtl_;
  Flavour flavour_;
  Built& built_;
  Family family_;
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

std::string member_of(const std::string& symbol, std::string_view header) {
  const std::string escaped = "__SYM__" + symbol;
  return mentions(header, escaped + ",") || mentions(header, escaped + ")") ? escaped : symbol;
}

Built build_model(const Rtl& rtl, Flavour flavour) {
  Built built{.root = obtain_sources(rtl), .verilator = verilator_version()};
  for (const std::string& file : rtl.files) {
    if (!fs::is_regular_file(built.root / file)) throw InputError("{}: no such file", (built.root / file).string());
  }
  built.data = DataFiles(rtl, built.root);
  Builder(rtl, flavour, built).obtain();
  return built;
}

}  // namespace rvscout
