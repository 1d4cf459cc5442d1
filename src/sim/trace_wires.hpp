// Finds the signals of a core's trace, whichever simulator will read them.
#pragma once

#include "base/error.hpp"
#include "design/target/target.hpp"

namespace rvscout {

// By RVFI's name for it. Nothing if the core lacks it. Throws InputError if it lacks one that is `required`.
template <class Core>
std::optional<Wire> find_trace_wire(const TraceSpec& spec, const Core& core, std::string_view name, bool required) {
  if (const auto named = spec.wires.find(name); named != spec.wires.end()) return named->second;
  const Wire by_prefix{.port = spec.rvfi_prefix + std::string(name), .place = spec.place};
  if (!spec.rvfi_prefix.empty() && core.has_port(by_prefix.port)) return by_prefix;
  if (!required) return std::nullopt;
  if (spec.rvfi_prefix.empty()) throw InputError("{}: `trace.{}` is missing", spec.place, name);
  throw InputError("{}: the core has no port `{}`. Does its RVFI need a macro in `rtl.defines`?", spec.place,
                   by_prefix.port);
}

}  // namespace rvscout
