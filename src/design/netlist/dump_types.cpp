#include "design/netlist/dump_types.hpp"

#include <algorithm>
#include <cstdlib>

#include "base/text.hpp"

namespace rvscout {
namespace {

using Kind = Design::Type::Kind;

// A bound of a range is a hexadecimal literal, in two's complement.
int bound(pugi::xml_node constant) {
  const std::string literal = constant.attribute("name").value();
  return static_cast<int>(std::strtoull(literal.substr(literal.find('h') + 1).c_str(), nullptr, 16));
}

u32 length(const Design::Type& type) { return static_cast<u32>(std::abs(i64{type.left} - type.right) + 1); }

}  // namespace

DumpedTypes::DumpedTypes(pugi::xml_node table, std::vector<Design::Type>& types) : types_(types) {
  for (const pugi::xml_node node : table) {
    nodes_[node.attribute("id").value()] = node;
    const std::string_view name = node.attribute("name").value();
    const bool in_package = mentions(name, "::") && !name.starts_with('$');
    if (node.name() == std::string_view("enumdtype") && in_package) enumerations_[name] = node;
  }
}

u32 DumpedTypes::index_of(std::string_view id) {
  if (const auto known = indices_.find(id); known != indices_.end()) return known->second;
  const Design::Type type = read(nodes_[id]);
  const u32 index = std::ranges::find(types_, type) - types_.begin();
  if (index == types_.size()) types_.push_back(type);
  return indices_[id] = index;
}

Design::Type DumpedTypes::read(pugi::xml_node node) {
  const std::string_view kind = node.name();
  const std::string_view name = node.attribute("name").value();
  const std::string_view inner = node.attribute("sub_dtype_id").value();
  Design::Type type;
  if (kind == "basicdtype" && name != "string" && name != "real" && name != "event") {
    type = {.kind = Kind::bits,
            .left = node.attribute("left").as_int(),
            .right = node.attribute("right").as_int(),
            .is_signed = node.attribute("signed").as_bool()};
    type.width = length(type);
  } else if (kind == "packarraydtype" || kind == "unpackarraydtype") {
    const pugi::xml_node range = node.child("range");
    type = {.kind = kind == "packarraydtype" ? Kind::packed_array : Kind::unpacked_array,
            .left = bound(range.first_child()),
            .right = bound(range.last_child()),
            .element = index_of(inner)};
    type.width = types_[type.element].width * (type.kind == Kind::packed_array ? length(type) : 1);
  } else if (kind == "structdtype" || kind == "uniondtype") {
    type.kind = kind == "structdtype" ? Kind::structure : Kind::overlay;
    for (const pugi::xml_node member : node.children("memberdtype")) {
      const u32 index = index_of(member.attribute("sub_dtype_id").value());
      type.members.push_back({member.attribute("name").value(), index});
      const u32 width = types_[index].width;
      type.width = type.kind == Kind::structure ? type.width + width : std::max(type.width, width);
    }
  } else if (kind == "refdtype" || kind == "enumdtype" || kind == "constdtype" || kind == "paramtypedtype") {
    const std::string_view meant = nodes_.contains(inner) ? inner : node.attribute("dtype_id").value();
    if (meant == node.attribute("id").value()) return type;
    const u32 index = index_of(meant);
    type = types_[index];
  }
  return type;
}

std::string DumpedTypes::enumeration(std::string_view name) const {
  for (const auto& [full, node] : enumerations_) {
    if (full.substr(full.rfind(':') + 1) == name) return std::string(full);
  }
  return "";
}

std::set<std::string> DumpedTypes::members_in(const std::string& package) const {
  std::set<std::string> names;
  for (const auto& [full, node] : enumerations_) {
    if (!full.starts_with(package + "::")) continue;
    for (const pugi::xml_node item : node.children("enumitem")) names.insert(item.attribute("name").value());
  }
  return names;
}

}  // namespace rvscout
