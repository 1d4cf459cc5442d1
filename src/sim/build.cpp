#include "sim/build.hpp"

#include <fmt/format.h>

#include <regex>
#include <set>

#include "base/embedded.hpp"
#include "base/error.hpp"
#include "base/process.hpp"
#include "base/text.hpp"
#include "sim/compile.hpp"
#include "sim/fast/rewrite.hpp"

namespace rvscout {
namespace {

std::string ask_verilator(const std::vector<std::string>& arguments) {
  const Completed done = run_process(arguments);
  const auto lines = split(done.output, "\n");
  if (done.status != 0 || lines.empty()) throw ToolError("`{}` failed:\n{}", fmt::join(arguments, " "), done.output);
  return std::string(lines.back());
}

// Verilator lists what it read, as: S <size, inode and times> "path".
std::string files_read(const fs::path& dir) {
  const std::string listing = read_file(dir / "Vtop__verFiles.dat");
  std::string paths;
  for (const std::string_view line : split(listing, "\n")) {
    if (!line.starts_with("S ") || !line.ends_with('"')) continue;
    const std::string_view path = split(line, "\"").back();
    if (!fs::path(path).filename().string().starts_with("verilator_bin")) (paths += path) += '\n';
  }
  return paths;
}

std::string digest_of(std::string_view paths, const fs::path& root) {
  std::string digests;
  for (const std::string_view path : split(paths, "\n")) {
    digests += fs::is_regular_file(root / path) ? digest(read_file(root / path)) : "absent";
  }
  return digest(digests);
}

std::string first_errors(const std::string& output) {
  constexpr std::size_t kLongest = 4000;
  const std::size_t first = output.find("%Error");
  return output.substr(first == std::string::npos ? 0 : first, kLongest);
}

// A module that is bound into the top one, and keeps each probe's value where the harness can read it.
fs::path write_probes(const Rtl& rtl) {
  std::vector<std::string> ports;
  std::vector<std::string> connections;
  for (const Rtl::Probe& probe : rtl.probes) {
    const std::string name = Rtl::probe_name(ports.size());
    ports.push_back(fmt::format("input wire [63:0] {} /* verilator public_flat_rd */", name));
    connections.push_back(fmt::format("\n`line {} \"{}\" 0\n.{}(64'({{{}}}))", probe.line,
                                      std::regex_replace(probe.file, std::regex(R"(["\\\s])"), "_"), name,
                                      probe.expression));
  }
  const std::string source = fmt::format(
      "/* verilator coverage_off */\nmodule rvscout_probes ({});\nendmodule\nbind {} rvscout_probes rvscout ({});\n",
      fmt::join(ports, ",\n"), rtl.top, fmt::join(connections, ","));
  const fs::path dir = cache_dir() / "probes" / digest(source);
  make_once(dir, [&](const fs::path& scratch) { write_file(scratch / "probes.sv", source); });
  return dir / "probes.sv";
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

}  // namespace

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
  if (!rtl.probes.empty()) command.push_back(write_probes(rtl));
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
  const bool exact_counts = flavour != Flavour::fast;
  Built built{{}, obtain_sources(rtl), ask_verilator({"verilator", "--version"})};
  for (const std::string& file : rtl.files) {
    if (!fs::is_regular_file(built.root / file)) throw InputError("{}: no such file", (built.root / file).string());
  }
  const fs::path harness = unpack_embedded("harness/") / "harness";
  std::vector<std::string> command = verilator_command(rtl, flavour != Flavour::waves);
  if (flavour == Flavour::waves) command.insert(command.end(), {"--trace-fst", "--trace-structs"});

  // A family is one command line. Only Verilator can tell which files that reads, so the list from
  // the family's last build is kept, and a model is found by the contents of those files.
  const fs::path family = cache_dir() / "models" /
                          digest(fmt::format("{}\n{}\n{}\n{}\n{}", exact_counts ? 0 : fast::kRevision, built.verilator,
                                             harness.string(), compile_recipe(), fmt::join(command, "\n")));
  const fs::path listing = family / "files";
  fs::path note;
  const auto cached = [&] {
    built.library = family / (digest_of(read_file(listing), built.root) + ".so");
    note = fs::path(built.library).replace_extension("slow");
    if (fs::exists(note)) built.slow_because = read_file(note);
    return fs::exists(built.library);
  };
  const Descriptor lock = lock_file(family / "lock");
  if (fs::exists(listing) && cached()) return built;

  fmt::print(stderr, "Building {} with {}\n", rtl.top, built.verilator);
  const fs::path scratch = family / "scratch";
  fs::remove_all(scratch);
  command.insert(command.end(), {"--Mdir", scratch.string()});
  const Completed done = run_process(command, built.root);
  if (done.status != 0) throw InputError("Verilator cannot build {}:\n{}", rtl.top, first_errors(done.output));
  write_file(listing, files_read(scratch));
  if (!cached()) {
    write_ports(scratch, rtl);
    if (const auto why = exact_counts ? std::nullopt : fast::rewrite_model(scratch, built.verilator)) {
      write_file(note, built.slow_because = "the fast path is off, as " + *why);
    }
    const fs::path include = fs::path(ask_verilator({"verilator", "--getenv", "VERILATOR_ROOT"})) / "include";
    fs::rename(compile_model(scratch, harness, include, built.verilator, flavour == Flavour::waves), built.library);
  }
  if (std::getenv("RVSCOUT_KEEP_BUILD") == nullptr) fs::remove_all(scratch);
  return built;
}

}  // namespace rvscout
