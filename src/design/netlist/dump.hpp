// Reads a design from Verilator's dump, which is XML in older versions and JSON in newer ones.
#pragma once

#include "design/netlist/design.hpp"

namespace pugi {
class xml_node;
}

namespace rvscout {

// The dump must be made with --coverage-line and without --flatten. The counters mark the code that
// can run, and keep Verilator from merging the arms of an `if`. Each throws ToolError if the text
// is no such dump.

// From what --xml-only writes.
Design read_xml_dump(std::string_view xml);
// From the two files that --json-only writes.
Design read_json_dump(std::string_view tree, std::string_view meta);
// From the root element of the XML form, into which the JSON form is translated.
Design read_dump(pugi::xml_node root);

}  // namespace rvscout
