#include "design/netlist/top_module.hpp"

#include <algorithm>
#include <set>

#include "base/error.hpp"
#include "design/netlist/tokens.hpp"

namespace rvscout {
namespace {

using Port = TopModule::Port;

bool is_any(const Token& token, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, token.text) != words.end();
}

bool is_direction(const Token& token) { return is_any(token, {"input", "output", "inout"}); }

Tokens before(Tokens tokens, std::string_view word) {
  return {tokens.begin(), std::ranges::find(tokens, word, &Token::text)};
}

// The place of the name that a declaration declares, or its size if there is none.
std::size_t declared_name(Tokens item) {
  std::size_t name = item.size();
  int depth = 0;
  for (std::size_t i = 0; i < item.size() && (depth != 0 || item[i] != "="); ++i) {
    if (depth == 0 && item[i].is_name()) name = i;
    depth += item[i].nesting();
  }
  return name;
}

// A bare name is of the same kind as the port before it.
void add_ports(Tokens list, std::vector<Port>& ports) {
  Port port;
  for (const Tokens item : split_list(list)) {
    const std::size_t name = declared_name(item);
    if (name == item.size()) continue;
    using enum Port::Direction;
    if (is_direction(item[0])) port.direction = item[0] == "input" ? input : item[0] == "output" ? output : inout;
    if (name != 0) {
      port.one_bit = std::ranges::all_of(item.first(name), [](const Token& token) {
        return is_direction(token) || is_any(token, {"wire", "logic", "reg", "bit", "var", "tri"});
      });
    }
    port.name = item[name].text;
    port.array = name + 1 < item.size() && item[name + 1] == "[";
    ports.push_back(port);
  }
}

// `module` is what follows the module's name.
std::vector<Port> ports_of(Tokens module) {
  while (!module.empty() && module[0] == "import") {
    module = module.subspan(std::min(before(module, ";").size() + 1, module.size()));
  }
  if (!module.empty() && module[0] == "#") take_group(module = module.subspan(1));
  const Tokens list = take_group(module);
  std::vector<Port> ports;
  if (std::ranges::any_of(list, is_direction)) {
    add_ports(list, ports);
    return ports;
  }
  // In the old style, the list has only names. Functions and tasks have inputs too.
  bool in_routine = false;
  while (!module.empty()) {
    const Token& token = module[0];
    if (is_any(token, {"function", "task", "endfunction", "endtask"})) in_routine = !token.text.starts_with("end");
    const bool declares = is_direction(token) && !in_routine;
    const std::size_t length = declares || is_any(token, {"import", "export"}) ? before(module, ";").size() : 1;
    if (declares) add_ports(module.first(length), ports);
    module = module.subspan(length);
  }
  return ports;
}

// Parameters, and the members of enumerations.
std::set<std::string> constants_of(Tokens scope) {
  std::set<std::string> names;
  for (std::size_t i = 0; i < scope.size(); ++i) {
    if (!is_any(scope[i], {"enum", "parameter", "localparam"})) continue;
    Tokens list = scope.subspan(i + 1);
    if (scope[i] == "enum") {
      Tokens members = list.subspan(before(list, "{").size());
      list = take_group(members);
    } else {
      int depth = 0;
      list = {list.begin(), std::ranges::find_if(list, [&](const Token& token) {
                return (depth += token.nesting()) < 0 || is_any(token, {";", "parameter", "localparam"});
              })};
    }
    for (const Tokens item : split_list(list)) {
      if (const std::size_t name = declared_name(item); name != item.size()) names.insert(item[name].text);
    }
  }
  return names;
}

// Packages by the names of the enumerations that they declare.
using Types = std::map<std::string, std::string>;

void note_types(Tokens scope, const std::string& package, Types& types) {
  for (std::size_t i = 0; i + 1 < scope.size(); ++i) {
    if (scope[i] == "typedef" && scope[i + 1] == "enum") types[before(scope.subspan(i), ";").back().text] = package;
  }
}

void note_enumerations(Tokens module, const Types& types, TopModule& top) {
  for (std::size_t i = 2; i + 1 < module.size(); ++i) {
    const auto type = types.find(module[i].text);
    if (type == types.end() || !module[i + 1].is_name()) continue;
    const std::string& package = module[i - 1] == "::" ? module[i - 2].text : type->second;
    top.enumerations.emplace(module[i + 1].text, package + "::" + type->first);
  }
}

// Notes the file's packages. Returns whether it also has the top module.
bool scan(Tokens file, Types& types, TopModule& top) {
  for (std::size_t i = 0; i + 2 < file.size(); ++i) {
    if (!is_any(file[i], {"package", "module"})) continue;
    const std::size_t name = i + (is_any(file[i + 1], {"automatic", "static"}) ? 2 : 1);
    const Tokens scope = before(file.subspan(name + 1), "end" + file[i].text);
    if (file[i] == "package") {
      for (const std::string& constant : constants_of(scope)) top.packages[constant] = file[name].text;
      note_types(scope, file[name].text, types);
    } else if (file[name] == top.name) {
      note_enumerations(scope, types, top);
      top.ports = ports_of(scope);
      for (const std::string& constant : constants_of(scope)) top.packages.erase(constant);
      return true;
    }
    i = name + scope.size();
  }
  return false;
}

}  // namespace

const Port* TopModule::find(std::string_view port) const {
  const auto found = std::ranges::find(ports, port, &Port::name);
  return found == ports.end() ? nullptr : &*found;
}

// Icarus has no `bind`, so each name gets a path instead.
std::string TopModule::from_outside(std::string_view expression, std::string_view instance) const {
  const std::vector<Token> tokens = tokenize(expression);
  std::string text;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    const Token& token = tokens[i];
    const std::string_view next = i + 1 < tokens.size() ? std::string_view(tokens[i + 1].text) : "";
    const bool continues = i != 0 && is_any(tokens[i - 1], {".", "::", "'b", "'h", "'d", "'o"});
    const bool starts_path = token.is_name() && !continues && next != "::" && next != "'" && token != "inside";
    if (token.spaced) text += ' ';
    if (starts_path && token == name && next == ".") {
      text += instance;
      continue;
    }
    if (starts_path) {
      const auto package = packages.find(token.text);
      text += package != packages.end() ? package->second + "::" : std::string(instance) + ".";
    }
    text += token.text + (token.text[0] == '\\' ? " " : "");
  }
  return text;
}

std::vector<fs::path> search_dirs(const Rtl& rtl, const fs::path& root) {
  std::vector<fs::path> dirs;
  for (const std::string& dir : rtl.include_dirs) dirs.push_back(root / dir);
  dirs.push_back(root);
  return dirs;
}

TopModule read_top_module(const Rtl& rtl, const fs::path& root) {
  const std::vector<fs::path> dirs = search_dirs(rtl, root);
  std::vector<fs::path> files;
  for (const std::string& file : rtl.files) {
    if (!fs::is_regular_file(files.emplace_back(root / file)))
      throw InputError("{}: no such file", files.back().string());
  }
  for (const fs::path& dir : dirs) {
    for (const char* extension : {".v", ".sv"}) {
      if (const fs::path file = dir / (rtl.top + extension); fs::is_regular_file(file)) files.push_back(file);
    }
  }
  Preprocessor preprocessor(dirs, rtl.defines);
  TopModule top{rtl.top};
  Types types;
  bool found = false;
  for (const fs::path& file : files) {
    const std::vector<Token> tokens = preprocessor.read(file);
    found = found || scan(tokens, types, top);
  }
  if (!found) throw InputError("{}: no file of `rtl.files` declares the module `{}`", root.string(), rtl.top);
  top.include_dirs = preprocessor.used_dirs();
  return top;
}

}  // namespace rvscout
