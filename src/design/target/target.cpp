#include "design/target/target.hpp"

#include <fmt/format.h>

#include <sstream>

#include "base/embedded.hpp"
#include "design/target/document.hpp"
#include "design/target/read.hpp"

namespace rvscout {
namespace {

constexpr u64 kFormat = 1;
constexpr std::string_view kFolder = "targets/";

toml::table parse_built_in(const std::string& name) {
  return parse_toml(built_in_target(name), "built-in target " + name);
}

toml::table with_base(toml::table file) {
  const toml::node* extends = file.get("extends");
  if (extends == nullptr) return file;
  toml::table base = with_base(Entry(*extends, "extends").with_place(parse_built_in));
  file.erase("extends");
  merge(base, file);
  return base;
}

// A parameter's value as Verilog writes it.
std::string literal(const Entry& entry) {
  if (entry.node().is_boolean()) return entry.flag() ? "1" : "0";
  if (entry.node().is_string()) return entry.text();
  const auto value = static_cast<i64>(entry.number());
  return value == sign_extend(value, 32) ? std::to_string(value)
                                         : fmt::format("{}'h{:x}", value >> 32 == 0 ? 32 : 64, value);
}

Rtl read_rtl(TomlSection section, const fs::path& folder) {
  Rtl rtl;
  rtl.top = section.require("top").text();
  for (const Entry& file : section.require("files").list()) rtl.files.push_back(file.text());
  rtl.include_dirs = section.texts("include_dirs");
  rtl.defines = section.texts("defines");
  rtl.verilator_args = section.texts("verilator_args");
  for (const auto& [name, value] : section.table("parameters").entries()) {
    rtl.parameters.push_back(name + "=" + literal(value));
  }
  bool built_in = false;
  section.read("built_in", built_in);
  if (const auto entry = section.find("package"); entry && !entry->is_dropped()) {
    TomlSection package(*entry);
    rtl.package = {package.require("name").text(), package.require("version").text(), package.require("sha256").text(),
                   package.require("root").text()};
    package.finish();
  }
  const auto root = section.find("root");
  if (root || (!built_in && !rtl.package)) rtl.root = folder / (root ? root->text() : "");
  section.finish();
  return rtl;
}

std::vector<Selection> read_selections(TomlSection& coverage, std::string_view key) {
  std::vector<Selection> selections;
  for (const Entry& entry : coverage.list(key)) {
    TomlSection section(entry);
    selections.push_back(
        {section.texts("files"), section.texts("modules"), section.texts("points"), section.require("reason").text()});
    section.finish();
  }
  return selections;
}

Scope read_scope(TomlSection coverage) {
  Scope scope{read_selections(coverage, "include"), read_selections(coverage, "exclude")};
  coverage.read("design_only", scope.design_only);
  coverage.finish();
  return scope;
}

void read_ending(TomlSection section, Target& target) {
  constexpr auto kNames = std::to_array<std::string_view>({"tohost", "ecall", "signature"});
  if (const auto entry = section.find("ending")) target.ending = static_cast<Ending>(entry->choice(kNames));
  if (target.ending == Ending::signature) target.signature_address = section.require("signature_address").number();
  section.finish();
}

// A testbench that gets no schedule raises no interrupts, fails no accesses and resets only once.
void do_without_schedule(Target& target) {
  target.profile.bus_errors = 0;
  for (const Knob knob : {Knob::interrupt, Knob::reset}) target.constraints.banned_knobs.add(knob);
}

Target read_target(toml::table table, const std::string& name, const std::string& simulator) {
  table = with_base(std::move(table));
  const std::optional<toml::table> commands = take_simulator(table, simulator);
  TomlSection file(Entry(table, ""));
  if (const auto format = file.find("format"); format && format->number() != kFormat) {
    format->fail(fmt::format("this version of rvscout reads format {}", kFormat));
  }
  Rtl rtl = read_rtl(TomlSection(file.require("rtl")), fs::absolute(name).parent_path());
  Ports ports = read_ports(file, rtl);
  Profile profile = read_profile(file, ports);
  Constraints constraints = read_constraints(file, profile);
  // Results that no trace shows must reach the bus some other way.
  constraints.self_checking |= ports.trace.absent();
  Target target{fs::path(name).stem(), std::move(rtl),         std::move(ports),
                std::move(profile),    std::move(constraints), read_scope(file.table("coverage"))};
  read_ending(file.table("programs"), target);
  file.finish();
  std::ostringstream whole;
  whole << table;
  if (commands) {
    whole << *commands;
    target.commands = read_commands(*commands, simulator.empty() ? name : simulator);
    if (!target.commands->play_schedules()) do_without_schedule(target);
  }
  target.digest = digest(whole.str());
  return target;
}

}  // namespace

std::vector<std::string> built_in_targets() { return embedded_names(kFolder); }

std::string_view built_in_target(std::string_view name) {
  const auto found = embedded_files().find(fmt::format("{}{}.toml", kFolder, name));
  if (found != embedded_files().end()) return found->second;
  throw InputError("`{}` is neither a file nor a built-in target ({}){}", name, fmt::join(built_in_targets(), ", "),
                   suggestion(name, built_in_targets()));
}

Target load_target(const TargetName& named) {
  const auto in_full = [](const std::string& name) { return names_file(name) ? fs::absolute(name).string() : name; };
  const std::string& name = named.name;
  Target target = read_target(names_file(name) ? read_toml(name) : parse_built_in(name), name, named.simulator);
  target.built_in = !names_file(name);
  if (!named.source_dir.empty()) target.rtl.root = fs::absolute(named.source_dir);
  target.named = {in_full(name), named.source_dir.empty() ? "" : target.rtl.root, in_full(named.simulator)};
  return target;
}

Target parse_target(std::string_view text, const std::string& path) {
  return read_target(parse_toml(text, path), path, "");
}

}  // namespace rvscout
