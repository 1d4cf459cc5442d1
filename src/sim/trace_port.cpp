#include "sim/trace_port.hpp"

#include "base/error.hpp"

namespace rvscout {

TracePort::TracePort(const TraceSpec& spec, Model& model) {
  const auto connect = [&](std::string_view name, bool required) {
    const Wire by_prefix{spec.rvfi_prefix + std::string(name), 0, 0, false, spec.place};
    if (const auto named = spec.wires.find(name); named != spec.wires.end()) {
      return model.connect(named->second, Model::Direction::output);
    }
    if (!spec.rvfi_prefix.empty() && model.has_port(by_prefix.port))
      return model.connect(by_prefix, Model::Direction::output);
    if (!required) return Signal{};
    if (spec.rvfi_prefix.empty()) throw InputError("{}: `trace.{}` is missing", spec.place, name);
    throw InputError("{}: the core has no port `{}`. Does its RVFI need a macro in `rtl.defines`?", spec.place,
                     by_prefix.port);
  };
  valid_ = connect("valid", true);
  constexpr FieldSet kRequired{Field::pc_rdata, Field::rd_addr, Field::rd_wdata};
  for (std::size_t i = 0; i < kFieldCount; ++i) {
    const auto field = static_cast<Field>(i);
    signals_.at(i) = connect(kFieldNames.at(i), kRequired.has(field));
    if (signals_.at(i).wired()) fields_.add(field);
  }
}

}  // namespace rvscout
