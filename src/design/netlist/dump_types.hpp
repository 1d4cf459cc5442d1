// The table of types in Verilator's dump.
#pragma once

#include <map>
#include <pugixml.hpp>

#include "design/netlist/design.hpp"

namespace rvscout {

class DumpedTypes {
 public:
  // Adds each type to `types` when it is first asked for, so that their order does not depend on the dump's.
  DumpedTypes(pugi::xml_node table, std::vector<Design::Type>& types);

  // The index of the type that has this identifier in the dump.
  u32 index_of(std::string_view id);
  // As in "pkg::state_t", if a package has an enumeration of this name. Otherwise it is empty.
  [[nodiscard]] std::string enumeration(std::string_view name) const;
  // The members of all the package's enumerations.
  [[nodiscard]] std::set<std::string> members_in(const std::string& package) const;

 private:
  Design::Type read(pugi::xml_node node);

  std::vector<Design::Type>& types_;
  std::map<std::string_view, pugi::xml_node> nodes_;
  std::map<std::string_view, u32> indices_;
  std::map<std::string_view, pugi::xml_node> enumerations_;  // by their full names
};

}  // namespace rvscout
