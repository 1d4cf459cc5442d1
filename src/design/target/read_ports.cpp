#include <regex>

#include "check/checker/rvfi.hpp"
#include "design/target/read.hpp"

namespace rvscout {
namespace {

Wire parse_wire(const std::string& text, const Entry& entry) {
  static const std::regex pattern(R"(\s*([!~]?)\s*([A-Za-z_][\w$]*)\s*(?:\[(\d{1,5})(?::(\d{1,5}))?\])?\s*)");
  constexpr std::size_t kLongest = 1000;
  std::smatch match;
  if (text.size() > kLongest || !std::regex_match(text, match, pattern)) {
    entry.fail(R"(expected a port, as in "name", "!name", "name[3]" or "name[7:4]")");
  }
  Wire wire{match[2], 0, 0, match[1].length() != 0, entry.place()};
  if (match[3].matched) {
    const unsigned high = std::stoi(match[3]);
    wire.low = match[4].matched ? std::stoi(match[4]) : high;
    if (high < wire.low) entry.fail("write the high bit first");
    wire.width = high - wire.low + 1;
  }
  return wire;
}

Wire read_wire(const Entry& entry) { return parse_wire(entry.text(), entry); }

BusSpec read_bus(TomlSection section) {
  BusSpec bus{static_cast<Protocol>(section.require("protocol").choice(kProtocolNames))};
  section.read("carries", bus.carries, kCarriesNames);
  section.read("least_waits", bus.least_waits, 0, 100);
  section.read("word_address", bus.word_address);
  for (const BusSignal& signal : signals_of(bus.protocol)) {
    using enum BusSignal::Need;
    const bool required = signal.need == always || (signal.need == for_writes && bus.carries != Carries::fetch);
    if (const auto entry = required ? section.require(signal.key) : section.find(signal.key)) {
      bus.wires.emplace(signal.key, read_wire(*entry));
    }
  }
  section.finish();
  return bus;
}

Wire read_probe(const Entry& entry, Rtl& rtl) {
  const toml::source_region& source = entry.node().source();
  rtl.probes.push_back({entry.text(), *source.path, source.begin.line});
  return {Rtl::probe_name(rtl.probes.size() - 1), 0, 0, false, entry.place()};
}

TraceSpec read_trace(TomlSection& file, Rtl& rtl) {
  const auto entry = file.find("trace");
  if (!entry || entry->is_dropped()) return {};
  TomlSection section(*entry);
  TraceSpec trace{.place = entry->place()};
  for (const Entry& each : section.short_list("write")) {
    TomlSection port(each);
    trace.writes.push_back({read_probe(port.require("valid"), rtl), read_probe(port.require("address"), rtl),
                            read_probe(port.require("data"), rtl)});
    port.finish();
  }
  std::vector<std::string_view> names{"valid", "pc_rdata", "intr"};
  if (trace.writes.empty()) {
    if (const auto prefix = section.find("rvfi")) trace.rvfi_prefix = prefix->text();
    names.resize(1);
    names.insert(names.end(), kFieldNames.begin(), kFieldNames.end());
  }
  for (const std::string_view name : names) {
    if (const auto signal = section.find(name)) trace.wires.emplace(name, read_probe(*signal, rtl));
  }
  section.finish();
  return trace;
}

}  // namespace

u8 parse_interrupt(std::string_view name, const Entry& entry) {
  for (u8 line = 0; line < kLineCount; ++line) {
    const bool exists = line >= 16 || line == kHaltLine || line == kSoftwareInterrupt || line == kTimerInterrupt ||
                        line == kExternalInterrupt;
    if (exists && interrupt_name(line) == name) return line;
  }
  entry.fail("an interrupt is named software, timer, external, nmi, halt, or local16 to local31");
}

Ports read_ports(TomlSection& file, Rtl& rtl) {
  TomlSection section(file.require("ports"));
  Ports ports{{}, read_wire(section.require("reset"))};
  for (const Entry& entry : section.require("clock").list()) ports.clocks.push_back(read_wire(entry));
  section.read("random_start", ports.random_start);
  section.read("reset_cycles", ports.reset_cycles, 1, 100'000);
  section.read("hang_cycles", ports.hang_cycles, 1000, 100'000'000);
  for (const auto& [name, value] : section.table("tie").entries()) {
    ports.ties.emplace_back(parse_wire(name, value), value.node().is_boolean() ? u64{value.flag()} : value.number());
  }
  section.finish();

  const Entry buses = file.require("bus");
  for (const Entry& entry : buses.list()) ports.buses.push_back(read_bus(TomlSection(entry)));
  for (const Carries kind : {Carries::fetch, Carries::data}) {
    const auto serves = [&](const BusSpec& bus) { return bus.carries == kind || bus.carries == Carries::both; };
    if (std::ranges::count_if(ports.buses, serves) != 1) {
      buses.fail(R"(expected one bus that carries "both", or one for "fetch" and one for "data")");
    }
  }
  ports.trace = read_trace(file, rtl);
  for (const auto& [name, entry] : file.table("interrupts").entries()) {
    if (!entry.is_dropped()) ports.interrupts.emplace(parse_interrupt(name, entry), read_wire(entry));
  }
  if (!ports.trace.writes.empty() && !ports.interrupts.empty() && !ports.trace.wires.contains("intr")) {
    throw InputError("{}: `trace.intr` is missing. It tells interrupts from exceptions.", ports.trace.place);
  }
  return ports;
}

}  // namespace rvscout
