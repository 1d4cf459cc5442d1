// Both forms of the dump show one tree under different names, so this only renames.
#include <map>
#include <nlohmann/json.hpp>
#include <pugixml.hpp>

#include "base/error.hpp"
#include "base/text.hpp"
#include "design/netlist/dump.hpp"

namespace rvscout {
namespace {

// Operands are known by their order.
using Json = nlohmann::ordered_json;
using Names = std::map<std::string, std::string>;

void set(pugi::xml_node element, const char* name, const std::string& value) {
  element.append_attribute(name) = value.c_str();
}

std::string element_name(const Json& node) {
  static const Names renamed{{"CELL", "instance"}, {"PIN", "port"}, {"ASSIGNW", "contassign"}, {"GENBLOCK", "begin"}};
  const std::string type = node.at("type");
  const auto found = renamed.find(type);
  return found != renamed.end() ? found->second : lower_case(type);
}

void copy_attributes(const Json& node, const Names& modules, pugi::xml_node element) {
  static const Names renamed{{"name", "name"},       {"origName", "origName"},      {"addr", "id"},
                             {"dtypep", "dtype_id"}, {"refDTypep", "sub_dtype_id"}, {"dtypeName", "vartype"},
                             {"dotted", "dotted"}};
  for (const auto& [from, to] : renamed) {
    if (node.contains(from)) set(element, to.c_str(), node.at(from));
  }
  std::string place = node.value("loc", "");
  std::ranges::replace(place, ':', ',');
  set(element, "loc", place);
  if (node.contains("direction")) set(element, "dir", lower_case(node.value("direction", "")));
  if (node.value("signed", false)) set(element, "signed", "true");
  if (node.value("isParam", false)) set(element, node.value("isGParam", false) ? "param" : "localparam", "true");
  if (const std::string range = node.value("range", ""); mentions(range, ":")) {
    set(element, "left", range.substr(0, range.find(':')));
    set(element, "right", range.substr(range.find(':') + 1));
  }
  if (const auto module = modules.find(node.value("modp", "")); module != modules.end()) {
    set(element, "defName", module->second);
  }
}

void translate(const Json& node, const Names& modules, pugi::xml_node parent) {
  pugi::xml_node element = parent.append_child(element_name(node).c_str());
  copy_attributes(node, modules, element);
  if (node.at("type") == "IF") {
    translate(node.at("condp").at(0), modules, element);
    for (const char* key : {"thensp", "elsesp"}) {
      const pugi::xml_node arm = element.append_child("begin");
      if (!node.contains(key)) continue;
      for (const Json& child : node.at(key)) translate(child, modules, arm);
    }
    return;
  }
  for (const Json& value : node) {
    if (!value.is_array()) continue;
    for (const Json& child : value) {
      if (child.is_object()) translate(child, modules, element);
    }
  }
  // The XML form has the width of a selection as its last operand.
  if (node.at("type") == "SEL" && node.contains("widthConst")) {
    set(element.append_child("const"), "name", fmt::format("32'h{:x}", node.at("widthConst").get<u32>()));
  }
}

}  // namespace

Design read_json_dump(std::string_view tree, std::string_view meta) {
  pugi::xml_document document;
  pugi::xml_node root = document.append_child("verilator_xml");
  try {
    pugi::xml_node files = root.append_child("files");
    const Json listing = Json::parse(meta);
    for (const auto& [id, file] : listing.at("files").get_ref<const Json::object_t&>()) {
      const pugi::xml_node element = files.append_child("file");
      set(element, "id", id);
      set(element, "filename", file.at("filename"));
    }
    const Json netlist = Json::parse(tree);
    Names modules;
    for (const Json& module : netlist.at("modulesp")) modules[module.at("addr")] = module.at("name");
    translate(netlist, modules, root);
  } catch (const Json::exception& error) {
    throw ToolError("Verilator's JSON dump cannot be read: {}", error.what());
  }
  return read_dump(root);
}

}  // namespace rvscout
