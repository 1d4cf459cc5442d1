// The readers of a target file's parts. Each takes the file's top table.
#pragma once

#include "design/target/section.hpp"
#include "design/target/target.hpp"

namespace rvscout {

// [ports], [[bus]], [trace] and [interrupts].
// The trace's signals are added to `rtl` as probes.
Ports read_ports(TomlSection& file, Rtl& rtl);
// [core], [csr] and [[custom]].
Profile read_profile(TomlSection& file, const Ports& ports);
// [waiver].
std::vector<Waiver> read_waivers(TomlSection& file, const InstructionSet& set);
// [[memory]] and [generator].
Constraints read_constraints(TomlSection& file, const Profile& profile);

// Removes [simulator] from the file, and returns it with its template filled in. A `chosen` template
// or file takes its place. None means the built-in Verilator.
std::optional<toml::table> take_simulator(toml::table& file, const std::string& chosen);
// `source` is the file or the template that the table came from.
Commands read_commands(const toml::table& table, const std::string& source);

// A line's number, from the name that `interrupt_name` gives it.
u8 parse_interrupt(std::string_view name, const Entry& entry);

}  // namespace rvscout
