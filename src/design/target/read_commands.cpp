#include <fmt/format.h>

#include <algorithm>

#include "base/embedded.hpp"
#include "design/target/document.hpp"
#include "design/target/placeholders.hpp"
#include "design/target/read.hpp"

namespace rvscout {
namespace {

constexpr std::string_view kFolder = "simulators/";
constexpr std::string_view kBuiltIn = "built-in";

toml::table parse_template(const std::string& name) {
  return parse_toml(simulator_template(name), "simulator template " + name);
}

std::string read_text(const Entry& entry, Stage stage) {
  return entry.with_place([&](const std::string& text) {
    check_placeholders(text, stage);
    return text;
  });
}

// One command, or a list of them.
std::vector<Commands::Command> read_list(const std::vector<Entry>& entries, Stage stage) {
  std::vector<Commands::Command> commands;
  const bool nested = !entries.empty() && entries[0].node().is_array();
  for (const Entry& entry : entries) {
    if (entry.node().is_array() != nested || entry.list().empty()) {
      entry.fail(R"(expected a command, as in ["tool", "-x"], or a list of commands)");
    }
    if (nested || commands.empty()) commands.emplace_back();
    for (const Entry& word : entry.list()) commands.back().push_back(read_text(word, stage));
  }
  return commands;
}

std::vector<Commands::Command> read_stage(const std::optional<Entry>& entry, Stage stage) {
  if (entry && !entry->node().is_array()) {
    entry->fail(R"(expected a list of words, as in ["tool", "-x"], as no shell splits them)");
  }
  return entry ? read_list(entry->list(), stage) : std::vector<Commands::Command>{};
}

std::vector<std::string> read_phrases(TomlSection& section, std::string_view key) {
  for (const Entry& entry : section.list(key)) {
    if (entry.text().empty()) entry.fail("empty text would match anything");
  }
  return section.texts(key);
}

}  // namespace

std::vector<std::string> simulator_templates() { return embedded_names(kFolder); }

std::string_view simulator_template(std::string_view name) {
  const auto found = embedded_files().find(fmt::format("{}{}.toml", kFolder, name));
  if (found != embedded_files().end()) return found->second;
  throw InputError("`{}` is neither a file nor a simulator template ({}){}", name,
                   fmt::join(simulator_templates(), ", "), suggestion(name, simulator_templates()));
}

std::optional<toml::table> take_simulator(toml::table& file, const std::string& chosen) {
  std::optional<toml::table> table;
  if (toml::node* own = file.get("simulator")) {
    const Entry entry(*own, "simulator");
    if (!own->is_table() && !entry.is_dropped())
      entry.fail(R"(expected a table, as in `simulator.template = "icarus"`)");
    if (own->is_table()) table = std::move(*own->as_table());
    file.erase("simulator");
  }
  if (chosen == kBuiltIn) return std::nullopt;
  if (!chosen.empty()) table = names_file(chosen) ? read_toml(chosen) : parse_template(chosen);
  const toml::node* base = table ? table->get("template") : nullptr;
  if (base == nullptr) return table;
  toml::table whole = Entry(*base, "simulator.template").with_place(parse_template);
  merge(whole, *table);
  return whole;
}

Commands read_commands(const toml::table& table, const std::string& source) {
  constexpr u64 kLongest = u64{30} * 24 * 3600;
  TomlSection section(Entry(table, "simulator"));
  Commands commands;
  const auto base = section.find("template");
  commands.build = read_stage(section.find("build"), Stage::build);
  const Entry run = section.require("run");
  commands.run = read_stage(run, Stage::program);
  if (commands.run.empty()) run.fail("expected a command");
  commands.name = base ? base->text() : fs::path(names_file(source) ? commands.run[0][0] : source).filename().string();
  commands.dump = read_stage(section.find("dump"), Stage::program);
  for (const auto& [name, entry] : section.table("files").entries()) {
    if (name.empty() || name.starts_with('.') || mentions(name, "/")) entry.fail("expected a plain file name");
    commands.files[name] = read_text(entry, Stage::program);
  }
  for (const auto& [key, path] : {std::pair{"trace", &commands.trace}, std::pair{"coverage", &commands.coverage},
                                  std::pair{"database", &commands.database}}) {
    const auto entry = section.find(key);
    if (!entry) continue;
    *path = read_text(*entry, Stage::program);
    // Programs run side by side, and what one left must never pass for another's.
    const fs::path within = fs::path(path->starts_with("{job}/") ? path->substr(6) : *path).lexically_normal();
    const std::string first = within.empty() ? "" : within.begin()->string();
    const bool elsewhere =
        within.is_absolute() || first == ".." || first == "." || first == "{build}" || first == "{here}";
    if (elsewhere || mentions(within.string(), "{job}") || mentions(*path, "{trace}") ||
        (within.empty() && path == &commands.trace)) {
      entry->fail("expected a path in the program's own folder, as in \"{job}/name\"");
    }
    if (!within.empty()) *path = "{job}/" + within.string();
  }
  if (const auto entry = section.find("instance")) commands.instance = entry->text();
  commands.busy = read_phrases(section, "busy");
  commands.assertion = read_phrases(section, "assertion");
  commands.here = fs::absolute(source).parent_path();
  section.read("timeout", commands.timeout, 1, kLongest);
  section.read("build_timeout", commands.build_timeout, 1, kLongest);
  section.read("retry_for", commands.retry_for, 0, kLongest);
  section.read("retry_wait", commands.retry_wait, 1, kLongest);
  section.read("shrink_runs", commands.shrink_runs, 0, 1'000'000);
  section.finish();
  return commands;
}

bool Commands::use(std::string_view placeholder) const {
  const auto has = [&](const std::string& text) { return mentions(text, placeholder); };
  const auto any_has = [&](const std::vector<Command>& stage) {
    return std::ranges::any_of(stage, [&](const Command& words) { return std::ranges::any_of(words, has); });
  };
  return any_has(build) || any_has(run) || any_has(dump) ||
         std::ranges::any_of(files, [&](const auto& file) { return has(file.second); });
}

}  // namespace rvscout
