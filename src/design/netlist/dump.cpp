#include "design/netlist/dump.hpp"

#include <algorithm>
#include <deque>

#include "base/error.hpp"
#include "base/text.hpp"
#include "design/netlist/dump_types.hpp"

namespace rvscout {
namespace {

using Node = pugi::xml_node;
using Expression = Design::Expression;

bool is(Node node, std::string_view kind) { return node.name() == kind; }
std::string text_of(Node node, const char* attribute) { return node.attribute(attribute).value(); }
bool is_parameter(Node node) { return node.attribute("param").as_bool() || node.attribute("localparam").as_bool(); }

// A place is written as the file's identifier, the first line and column, and then the last ones.
std::pair<u32, u32> line_and_column(Node node) {
  const std::vector<std::string_view> parts = split(node.attribute("loc").value(), ",");
  if (parts.size() < 3) return {};
  return {parse_integer(parts[1]).value_or(0), parse_integer(parts[2]).value_or(0)};
}

// The prefix of the names that a node's children declare. Functions and named blocks are scopes too.
std::string scope_within(Node node, const std::string& scope) {
  const std::string name = text_of(node, "name");
  const bool opens = is(node, "begin") || is(node, "func") || is(node, "task");
  return opens && !name.empty() ? scope + name + "." : scope;
}

// What one arm of an `if` holds, apart from its own counter, which is on the line of the `if`.
struct Arm {
  Arm(Node arm, u32 own_line) { add(arm, own_line); }

  void add(Node parent, u32 own_line) {
    for (const Node node : parent) {
      const std::pair<u32, u32> place = line_and_column(node);
      if (is(node, "coverinc")) {
        if (place.first != own_line) lines.insert(place.first);
        continue;
      }
      if (!start && !is(node, "begin")) start = place;
      add(node, own_line);
    }
  }

  std::set<u32> lines;
  std::optional<std::pair<u32, u32>> start;  // of its first statement
};

class Reader {
 public:
  explicit Reader(Node root) : netlist_(root.child("netlist")), types_(netlist_.child("typetable"), design_.types) {
    for (const Node file : root.child("files")) file_names_[text_of(file, "id")] = text_of(file, "filename");
    for (const Node node : netlist_) {
      if (is(node, "module") || is(node, "iface") || is(node, "primitive")) definitions_[text_of(node, "name")] = node;
    }
  }

  // Verilator puts the top module first.
  Design read() && {
    if (netlist_.child("module").empty()) throw ToolError("Verilator's dump has no module");
    module_index(text_of(netlist_.child("module"), "name"));
    design_.modules.assign(std::make_move_iterator(modules_.begin()), std::make_move_iterator(modules_.end()));
    add_instances();
    for (const Node node : netlist_.children("package")) add_package(node);
    std::ranges::sort(design_.packages, {}, &Design::Package::name);
    return std::move(design_);
  }

 private:
  // A module while it is read.
  struct Draft {
    Design::Module& module;
    std::map<std::string, u32> nets;
  };

  Design::Place place_of(Node node) {
    const std::string place = text_of(node, "loc");
    const std::string& name = file_names_[place.substr(0, place.find(','))];
    const u32 file = std::ranges::find(design_.files, name) - design_.files.begin();
    if (file == design_.files.size()) design_.files.push_back(name);
    const auto [line, column] = line_and_column(node);
    return {file, line, column};
  }

  u32 module_index(const std::string& name) {
    const auto [entry, is_new] = indices_.try_emplace(name, modules_.size());
    if (!is_new) return entry->second;
    const Node node = definitions_[name];
    if (node.empty()) throw ToolError("Verilator's dump uses the module `{}` but does not define it", name);
    // Verilator adds the values of the parameters to the name, and escapes the original.
    const std::string original = text_of(node, "origName");
    Draft draft{modules_.emplace_back(Design::Module{mentions(original, "__0") ? name : original, place_of(node)})};
    add_declarations(node, "", draft);
    add_contents(node, "", draft);
    std::ranges::stable_sort(draft.module.assignments, {}, &Design::Assignment::place);
    std::ranges::stable_sort(draft.module.branches, {}, &Design::Branch::place);
    return entry->second;
  }

  void add_declarations(Node parent, const std::string& scope, Draft& draft) {
    for (const Node node : parent) {
      if (!is(node, "var")) {
        add_declarations(node, scope_within(node, scope), draft);
        continue;
      }
      const std::string name = scope + text_of(node, "name");
      const std::string symbol = text_of(node, "origName");
      const std::string enumeration = types_.enumeration(text_of(node, "vartype"));
      if (is_parameter(node)) {
        draft.module.parameters.push_back({name, text_of(node.child("const"), "name"), enumeration,
                                           node.attribute("localparam").as_bool(), place_of(node)});
      } else if (!mentions(symbol, "__V")) {  // Verilator's own variables have such names.
        using enum Design::Net::Direction;
        const std::string way = scope.empty() ? text_of(node, "dir") : "";
        const auto direction = way == "input" ? input : way == "output" ? output : way == "inout" ? inout : none;
        draft.nets[name] = draft.module.nets.size();
        draft.module.nets.push_back({name, symbol, direction, types_.index_of(node.attribute("dtype_id").value()),
                                     enumeration, place_of(node)});
      }
    }
  }

  // A name belongs to the innermost scope that declares it.
  static Expression reference(const std::string& name, std::string scope, const Draft& draft) {
    while (true) {
      if (const auto found = draft.nets.find(scope + name); found != draft.nets.end())
        return {"net", "", found->second};
      if (scope.empty()) return {"unknown"};
      scope.pop_back();
      scope.erase(scope.rfind('.') + 1);
    }
  }

  static Expression expression(Node node, const std::string& scope, const Draft& draft) {
    if (is(node, "const")) return {"const", text_of(node, "name")};
    if (is(node, "varref")) return reference(text_of(node, "name"), scope, draft);
    if (is(node, "varxref")) return reference(text_of(node, "dotted") + "." + text_of(node, "name"), scope, draft);
    // Newer versions wrap each arm of `?:` with its counter.
    if (is(node, "exprstmt")) return expression(node.last_child(), scope, draft);
    if (is(node, "funcref") || node.first_child().empty()) return {"unknown"};
    Expression result{node.name()};
    for (const Node operand : node) result.operands.push_back(expression(operand, scope, draft));
    // The width of a selection is unsigned, but the XML form may keep the sign that the source gave it.
    if (is(node, "sel")) std::erase(result.operands.back().literal, 's');
    return result;
  }

  void add_contents(Node parent, const std::string& scope, Draft& draft) {
    Design::Module& module = draft.module;
    for (const Node node : parent) {
      if (is(node, "contassign")) {
        module.assignments.push_back({expression(node.first_child().next_sibling(), scope, draft),
                                      expression(node.first_child(), scope, draft), place_of(node)});
      } else if (is(node, "var") && !is_parameter(node) && !node.child("const").empty()) {
        // Verilator moves a constant that is assigned to a whole net into the net's declaration.
        module.assignments.push_back({reference(text_of(node, "name"), scope, draft),
                                      expression(node.child("const"), scope, draft), place_of(node)});
      } else if (is(node, "instance")) {
        add_cell(node, scope, draft);
      } else if (is(node, "if")) {
        add_branch(node, scope, draft);
      } else if (is(node, "coverinc")) {
        module.counted_lines.insert(line_and_column(node).first);
      }
      add_contents(node, scope_within(node, scope), draft);
    }
  }

  void add_cell(Node node, const std::string& scope, Draft& draft) {
    Design::Cell cell{scope + text_of(node, "name"), module_index(text_of(node, "defName")), {}, place_of(node)};
    for (const Node pin : node.children("port")) {
      const std::optional<u32> port = modules_[cell.module].find_net(text_of(pin, "name"));
      if (port && !pin.first_child().empty()) {
        cell.connections.push_back({*port, expression(pin.first_child(), scope, draft)});
      }
    }
    draft.module.cells.push_back(std::move(cell));
  }

  void add_branch(Node node, const std::string& scope, Draft& draft) {
    const Design::Place place = place_of(node);
    Expression condition = expression(node.first_child(), scope, draft);
    Arm first(node.first_child().next_sibling(), place.line);
    Arm second(node.first_child().next_sibling().next_sibling(), place.line);
    // Verilator drops a negation by exchanging the arms. Their places show the order of the source.
    if (second.start && (!first.start || second.start < first.start)) {
      std::swap(first, second);
      condition = {"not", "", 0, {condition}};
    }
    draft.module.branches.push_back({place, std::move(condition), std::move(first.lines), std::move(second.lines)});
  }

  void add_instances() {
    std::vector<Design::Instance> found{{design_.top().name}};
    for (u32 parent = 0; parent < found.size(); ++parent) {
      const std::vector<Design::Cell>& cells = design_.modules[found[parent].module].cells;
      for (u32 cell = 0; cell < cells.size(); ++cell) {
        found.push_back({found[parent].path + "." + cells[cell].name, cells[cell].module, parent, cell});
      }
    }
    design_.instances = found;
    std::ranges::stable_sort(design_.instances, {}, &Design::Instance::path);
    for (Design::Instance& each : design_.instances) {
      each.parent = design_.instance_at(found[each.parent].path).value_or(0);
    }
  }

  void add_package(Node node) {
    const std::string name = text_of(node, "name");
    Design::Package package{name, types_.members_in(name)};
    for (const Node each : node.children("var")) {
      if (is_parameter(each)) package.constants.insert(text_of(each, "name"));
    }
    if (name != "$unit" && name != "std") design_.packages.push_back(std::move(package));
  }

  Design design_;
  Node netlist_;
  DumpedTypes types_;
  std::map<std::string, std::string> file_names_;  // by identifier
  std::map<std::string, Node> definitions_;
  std::map<std::string, u32> indices_;
  std::deque<Design::Module> modules_;  // which stay in place while those within them are added
};

}  // namespace

Design read_dump(pugi::xml_node root) { return Reader(root).read(); }

Design read_xml_dump(std::string_view xml) {
  pugi::xml_document document;
  if (const pugi::xml_parse_result result = document.load_buffer(xml.data(), xml.size()); !result) {
    throw ToolError("Verilator's XML dump cannot be read at byte {}: {}", result.offset, result.description());
  }
  return read_dump(document.child("verilator_xml"));
}

}  // namespace rvscout
