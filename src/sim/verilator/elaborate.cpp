#include "sim/verilator/elaborate.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cereal/types/set.hpp>
#include <cstdlib>

#include "base/bytes.hpp"
#include "base/error.hpp"
#include "base/temporary_folder.hpp"
#include "base/text.hpp"
#include "design/netlist/dump.hpp"
#include "sim/verilator/build.hpp"
#include "sim/verilator/cached_binary.hpp"
#include "sim/verilator/family.hpp"

namespace rvscout {
namespace {

using Words = std::vector<std::string>;

// Version 5.036 declared the XML dump obsolete.
bool dumps_json(const std::string& verilator) {
  const std::vector<std::string_view> parts = split(verilator, " v.");
  if (parts.size() < 3) return true;
  const auto number = [](std::string_view text) { return std::strtol(std::string(text).c_str(), nullptr, 10); };
  return std::pair(number(parts[1]), number(parts[2])) >= std::pair(5L, 36L);
}

Words command_with(const Rtl& rtl, const Words& options) {
  Words words = verilator_command(rtl, false);
  std::erase(words, "--flatten");
  words.insert(words.end(), options.begin(), options.end());
  return words;
}

// The lines that have any text after preprocessing, or nothing if that fails.
std::optional<SourceLines> compiled_lines(const Rtl& rtl, const fs::path& root, const fs::path& scratch) {
  const Completed done = run_process(command_with(rtl, {"-E", "-Wno-REDEFMACRO", "--Mdir", scratch}), root);
  if (done.status != 0) return std::nullopt;
  SourceLines lines;
  std::set<u32>* file = nullptr;
  u32 number = 0;
  std::istringstream output(done.output);
  for (std::string line; std::getline(output, line);) {
    // The preprocessor says where the next line comes from, as in: `line 12 "core.sv" 0
    if (const auto parts = split(trimmed(line), "\""); parts.size() == 3 && parts[0].starts_with("`line ")) {
      number = parse_integer(trimmed(parts[0].substr(parts[0].find(' ')))).value_or(0);
      file = &lines[std::string(parts[1])];
      continue;
    }
    if (file != nullptr && !trimmed(line).empty()) file->insert(number);
    ++number;
  }
  return lines;
}

SourceLines find_trace_lines(Rtl rtl, const Design* design, const fs::path& root, const fs::path& scratch) {
  // The preprocessor does not search for modules by their names, as elaboration did.
  for (std::size_t i = 0; design != nullptr && i < design->modules.size(); ++i) {
    const std::string& file = design->files[design->modules[i].place.file];
    if (std::ranges::count(rtl.files, file) == 0 && fs::is_regular_file(root / file)) rtl.files.push_back(file);
  }
  std::optional<SourceLines> with = compiled_lines(rtl, root, scratch);
  for (const std::string_view macro : kTraceMacros) rtl.verilator_args.push_back(fmt::format("-U{}", macro));
  const std::optional<SourceLines> without = compiled_lines(rtl, root, scratch);
  if (!with || !without) return {};
  for (const auto& [file, lines] : *without) {
    for (const u32 line : lines) (*with)[file].erase(line);
  }
  std::erase_if(*with, [](const auto& entry) { return entry.second.empty(); });
  return *with;
}

std::string first_error(std::string_view output) {
  output.remove_prefix(mentions(output, "%Error") ? output.find("%Error") : 0);
  return std::string(output.substr(0, output.find('\n')));
}

class Elaborator {
 public:
  Elaborator(const Rtl& rtl, const fs::path& root, const std::string& verilator)
      : rtl_(rtl),
        root_(root),
        is_json_(dumps_json(verilator)),
        family_(rtl, root,
                cache_dir() / "designs" /
                    digest(fmt::format("{}\n{}\n{}", kDesignFormat, verilator, fmt::join(command(rtl), "\n"))),
                [this](const Rtl& any) { return command(any); }) {}

  // There is no lock, as an entry appears whole and those who race would write the same one.
  Elaboration obtain() && {
    if (family_.find([&](const Family::Member& member) { return take(member); })) return std::move(result_);
    const TemporaryFolder scratch;  // outside the cache, which may be read-only
    const fs::path out = scratch.path() / "out";
    try {
      keep(family_.make(out, [&] { verilate(out); }));
    } catch (const InputError& refusal) {
      return {nullptr, find_trace_lines(rtl_, nullptr, root_, out), refusal.what()};
    }
    return std::move(result_);
  }

 private:
  // With --MMD, Verilator lists the files that it has read.
  [[nodiscard]] Words command(const Rtl& rtl) const {
    return command_with(rtl, {is_json_ ? "--json-only" : "--xml-only", "--coverage-line", "--MMD"});
  }

  static fs::path path_of(const Family::Member& member) { return fs::path(member.stem) += ".design"; }

  bool take(const Family::Member& member) {
    if (!is_intact(path_of(member))) return false;
    std::string design;
    from_bytes(read_file(path_of(member), ~u64{0}), design, result_.trace_lines);
    result_.design = std::make_shared<Design>(design_from_bytes(std::move(design)));
    return true;
  }

  void keep(const Family::Member& member) const {
    const std::string bytes = to_bytes(design_to_bytes(*result_.design), result_.trace_lines);
    try {
      write_file(path_of(member), bytes + digest(bytes));
      family_.record(member);
    } catch (const std::runtime_error&) {
      // A cache that cannot be written only costs the next run the same few seconds.
      return;
    }
  }

  void verilate(const fs::path& out) {
    Words words = command(rtl_);
    words.insert(words.end(), {"--Mdir", out});
    const Completed done = run_process(words, root_);
    if (done.status != 0) throw InputError("Verilator refuses the RTL ({})", first_error(done.output));
    const auto text = [&](const char* name) { return read_file(out / name, ~u64{0}); };
    result_.design =
        std::make_shared<Design>(is_json_ ? read_json_dump(text("Vtop.tree.json"), text("Vtop.tree.meta.json"))
                                          : read_xml_dump(text("Vtop.xml")));
    result_.trace_lines = find_trace_lines(rtl_, result_.design.get(), root_, out / "preprocessed");
  }

  const Rtl& rtl_;
  const fs::path& root_;
  bool is_json_;
  Family family_;
  Elaboration result_;
};

void require_files(const Rtl& rtl, const fs::path& root) {
  for (const std::string& file : rtl.files) {
    if (!fs::is_regular_file(root / file)) throw InputError("{}: no such file", (root / file).string());
  }
}

}  // namespace

Elaboration elaborate(const Rtl& rtl, const fs::path& root, const std::string& verilator) {
  require_files(rtl, root);
  return Elaborator(rtl, root, verilator).obtain();
}

Elaboration elaborate_if_possible(const Rtl& rtl, const fs::path& root) {
  require_files(rtl, root);
  try {
    return elaborate(rtl, root, verilator_version());
  } catch (const ToolError& error) {
    return {.problem = fmt::format("Verilator cannot be used ({})", first_error(error.what()))};
  }
}

}  // namespace rvscout
