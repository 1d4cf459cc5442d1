#include "target/target.hpp"

#include <fmt/format.h>

#include "base/embedded.hpp"
#include "target/read.hpp"

namespace rvscout {
namespace {

constexpr u64 kFormat = 1;
constexpr u64 kLargestFile = u64{4} << 20;
constexpr std::string_view kFolder = "targets/";

toml::table parse(std::string_view text, const std::string& source) {
  try {
    return toml::parse(text, source);
  } catch (const toml::parse_error& error) {
    throw InputError("{}:{}: {}", source, error.source().begin.line, error.description());
  }
}

toml::table parse_built_in(const std::string& name) { return parse(built_in_target(name), "built-in target " + name); }

// Tables merge key by key. Any other value, a list too, is replaced whole.
void merge(toml::table& base, toml::table& changes) {
  for (auto&& [key, node] : changes) {
    toml::table* inner = base[key].as_table();
    if (inner != nullptr && node.is_table()) {
      merge(*inner, *node.as_table());
    } else {
      node.visit([&, name = key](auto& value) {
        base.insert_or_assign(name, std::move(value), toml::preserve_source_value_flags);
      });
    }
  }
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

Rtl read_rtl(Section section, const fs::path& folder) {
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
  if (const auto entry = section.find("package")) {
    Section package(*entry);
    rtl.package = {package.require("name").text(), package.require("version").text(), package.require("sha256").text(),
                   package.require("root").text()};
    package.finish();
  }
  const auto root = section.find("root");
  if (root || (!built_in && !rtl.package)) rtl.root = folder / (root ? root->text() : "");
  section.finish();
  return rtl;
}

std::vector<Selection> read_selections(Section& coverage, std::string_view key) {
  std::vector<Selection> selections;
  for (const Entry& entry : coverage.list(key)) {
    Section section(entry);
    selections.push_back(
        {section.texts("files"), section.texts("modules"), section.texts("points"), section.require("reason").text()});
    section.finish();
  }
  return selections;
}

Scope read_scope(Section coverage) {
  Scope scope{read_selections(coverage, "include"), read_selections(coverage, "exclude")};
  coverage.read("design_only", scope.design_only);
  coverage.finish();
  return scope;
}

void read_ending(Section section, Target& target) {
  constexpr auto kNames = std::to_array<std::string_view>({"tohost", "ecall", "signature"});
  if (const auto entry = section.find("ending")) target.ending = static_cast<Ending>(entry->choice(kNames));
  if (target.ending == Ending::signature) target.signature_address = section.require("signature_address").number();
  section.finish();
}

Target read_target(const toml::table& table, const std::string& name) {
  Section file(Entry(table, ""));
  if (const auto format = file.find("format"); format && format->number() != kFormat) {
    format->fail(fmt::format("this version of rvscout reads format {}", kFormat));
  }
  Rtl rtl = read_rtl(Section(file.require("rtl")), fs::absolute(name).parent_path());
  Ports ports = read_ports(file, rtl);
  Profile profile = read_profile(file, ports);
  Constraints constraints = read_constraints(file, profile);
  // Results that no trace shows must reach the bus some other way.
  constraints.self_checking |= ports.trace.absent();
  Target target{fs::path(name).stem(), std::move(rtl),         std::move(ports),
                std::move(profile),    std::move(constraints), read_scope(file.table("coverage"))};
  read_ending(file.table("programs"), target);
  file.finish();
  return target;
}

}  // namespace

std::vector<std::string> built_in_targets() {
  std::vector<std::string> names;
  for (const auto& [path, text] : embedded_files()) {
    if (path.starts_with(kFolder)) names.push_back(fs::path(path).stem());
  }
  return names;
}

std::string_view built_in_target(std::string_view name) {
  const auto found = embedded_files().find(fmt::format("{}{}.toml", kFolder, name));
  if (found != embedded_files().end()) return found->second;
  throw InputError("`{}` is neither a file nor a built-in target ({}){}", name, fmt::join(built_in_targets(), ", "),
                   suggestion(name, built_in_targets()));
}

Target load_target(const std::string& name, const fs::path& source_dir) {
  // A folder that happens to share a built-in target's name does not hide it.
  const bool is_file = fs::is_regular_file(name) || name.ends_with(".toml");
  Target target =
      is_file ? parse_target(read_file(name, kLargestFile), name) : read_target(with_base(parse_built_in(name)), name);
  target.built_in = !is_file;
  if (!source_dir.empty()) target.rtl.root = fs::absolute(source_dir);
  target.named = {is_file ? fs::absolute(name).string() : name, source_dir.empty() ? "" : target.rtl.root};
  return target;
}

Target parse_target(std::string_view text, const std::string& path) {
  return read_target(with_base(parse(text, path)), path);
}

}  // namespace rvscout
