#include "sim/verilator/model.hpp"

#include <dlfcn.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"

namespace rvscout {

Model::Model(const Built& built)
    : library_(dlopen(built.library.c_str(), RTLD_LAZY | RTLD_LOCAL), dlclose), data_(built.data) {
  void* entry = library_ ? dlsym(library_.get(), "rvscout_harness") : nullptr;
  if (entry == nullptr) throw ToolError("cannot load the model: {}", dlerror());
  api_ = reinterpret_cast<decltype(&rvscout_harness)>(entry)();
  const auto listener = [](void* self, const harness::Record& record, const char* const* fields, std::size_t count) {
    static_cast<Model*>(self)->counters_.add(record, {fields, count});
  };
  const auto finder = [](void* self, const char* name, std::size_t* size) -> const char* {
    const std::string* bytes = static_cast<Model*>(self)->data_.find(name);
    if (bytes == nullptr) return nullptr;
    *size = bytes->size();
    return bytes->data();
  };
  for (const harness::Port* port = api_->open({this, listener, finder}); port->name != nullptr; ++port)
    ports_.push_back(*port);
  std::ranges::copy_if(ports_, std::back_inserter(inputs_), &harness::Port::input);
  std::ranges::sort(inputs_, {}, [](const harness::Port& port) { return std::string_view(port.name); });
  require_files(api_->status());
  counters_.finish(built.root, api_->clear_marks);
}

void Model::require_files(harness::Status status) const {
  if (status == harness::Status::lacks_file) data_.report_missing(place());
  if (status == harness::Status::bad_file) throw InputError("{}", trimmed(output()));
}

bool Model::has_port(std::string_view name) const {
  return std::ranges::any_of(ports_, [&](const harness::Port& port) { return port.name == name; });
}

const harness::Port& Model::port_of(const Wire& wire) const {
  const auto port = std::ranges::find_if(ports_, [&](const harness::Port& each) { return each.name == wire.port; });
  if (port != ports_.end()) return *port;
  std::vector<std::string> names(ports_.size());
  std::ranges::transform(ports_, names.begin(), &harness::Port::name);
  throw InputError("{}: the core has no port `{}`{}", wire.place, wire.port, suggestion(wire.port, names));
}

unsigned Model::width_of(const Wire& wire) const { return wire.width != 0 ? wire.width : port_of(wire).width; }

Signal Model::connect(const Wire& wire, Direction direction) {
  const harness::Port& port = port_of(wire);
  if (port.input != (direction == Direction::input)) {
    throw InputError("{}: `{}` is an {} of the core, but an {} is needed here", wire.place, wire.port,
                     port.input ? "input" : "output", port.input ? "output" : "input");
  }
  const unsigned width = width_of(wire);
  if (wire.low + width > port.width) throw InputError("{}: `{}` has only {} bits", wire.place, wire.port, port.width);
  if (width > 64) throw InputError("{}: `{}` has {} bits: name a range of at most 64", wire.place, wire.port, width);
  connected_.insert(wire.port);
  if (port.width <= 64) {
    return {port.data, std::bit_ceil((port.width + 7) / 8), wire.low, width, wire.inverted};
  }
  // A wide port is an array of 32-bit words.
  const unsigned low = wire.low % 32;
  return {static_cast<u32*>(port.data) + wire.low / 32, (low + width + 31) / 32 * 4, low, width, wire.inverted};
}

std::vector<std::string> Model::idle_inputs() const {
  std::vector<std::string> names;
  for (const harness::Port& port : ports_) {
    if (port.input && !connected_.contains(port.name)) names.emplace_back(port.name);
  }
  return names;
}

void Model::restart(std::optional<u64> seed) {
  const auto narrowed = static_cast<int>(seed ? 1 + *seed % 0x7fffffff : 0);
  api_->restart(narrowed);
  for (const harness::Port& port : ports_) {
    if (port.input) std::memset(port.data, 0, port.bytes);
  }
  if (recording_ != nullptr) recording_->runs.push_back({narrowed});
}

void Model::settle() {
  counters_.restart();
  api_->arm();
  if (recording_ != nullptr) recording_->runs.back().unsettled = recording_->runs.back().evaluations;
}

void Model::record() {
  Recording::Run& run = recording_->runs.back();
  ++run.evaluations;
  for (const harness::Port& port : inputs_) run.inputs.append(static_cast<const char*>(port.data), port.bytes);
}

}  // namespace rvscout
