#include <regex>

#include "target/read.hpp"

namespace rvscout {
namespace {

struct ProtocolSignals {
  std::string_view required;
  std::string_view for_writes;  // required unless the bus only fetches
  std::string_view optional;
};

constexpr auto kProtocolNames = std::to_array<std::string_view>({"valid-ready", "obi"});
constexpr auto kSignals = std::to_array<ProtocolSignals>({
    {"valid ready address read_data", "write_data strobe", "write fetch error"},
    {"request grant address response read_data", "write write_data strobe", "fetch error"},
});

constexpr std::string_view kTraceSignals =
    "valid order insn trap intr mode pc_rdata pc_wdata rs1_addr rs1_rdata rs2_addr rs2_rdata rd_addr rd_wdata "
    "mem_addr mem_rmask mem_wmask mem_rdata mem_wdata";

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

void read_wires(Section& section, std::string_view names, bool required,
                std::map<std::string, Wire, std::less<>>& wires) {
  for (const std::string_view name : split(names, " ")) {
    if (const auto entry = required ? section.require(name) : section.find(name))
      wires.emplace(name, read_wire(*entry));
  }
}

BusSpec read_bus(Section section) {
  constexpr auto kCarriesNames = std::to_array<std::string_view>({"both", "fetch", "data"});
  BusSpec bus{static_cast<Protocol>(section.require("protocol").choice(kProtocolNames))};
  section.read("carries", bus.carries, kCarriesNames);
  const ProtocolSignals& signals = kSignals.at(index_of(bus.protocol));
  read_wires(section, signals.required, true, bus.wires);
  read_wires(section, signals.for_writes, bus.carries != Carries::fetch, bus.wires);
  read_wires(section, signals.optional, false, bus.wires);
  section.finish();
  return bus;
}

TraceSpec read_trace(Section section) {
  TraceSpec trace{.place = section.entry().place()};
  if (const auto prefix = section.find("rvfi")) trace.rvfi_prefix = prefix->text();
  read_wires(section, kTraceSignals, false, trace.wires);
  section.finish();
  return trace;
}

}  // namespace

u8 parse_interrupt(std::string_view name, const Entry& entry) {
  for (u8 line = 0; line < 32; ++line) {
    const bool exists =
        line >= 16 || line == kSoftwareInterrupt || line == kTimerInterrupt || line == kExternalInterrupt;
    if (exists && interrupt_name(line) == name) return line;
  }
  entry.fail("an interrupt is named software, timer, external, or local16 to local31");
}

Ports read_ports(Section& file) {
  Section section(file.require("ports"));
  Ports ports{read_wire(section.require("clock")), read_wire(section.require("reset"))};
  section.read("reset_cycles", ports.reset_cycles, 1, 100'000);
  section.read("hang_cycles", ports.hang_cycles, 1000, 100'000'000);
  for (const auto& [name, value] : section.table("tie").entries()) {
    ports.ties.emplace_back(parse_wire(name, value), value.node().is_boolean() ? u64{value.flag()} : value.number());
  }
  section.finish();

  const Entry buses = file.require("bus");
  for (const Entry& entry : buses.list()) ports.buses.push_back(read_bus(Section(entry)));
  for (const Carries kind : {Carries::fetch, Carries::data}) {
    const auto serves = [&](const BusSpec& bus) { return bus.carries == kind || bus.carries == Carries::both; };
    if (std::ranges::count_if(ports.buses, serves) != 1) {
      buses.fail(R"(expected one bus that carries "both", or one for "fetch" and one for "data")");
    }
  }
  ports.trace = read_trace(Section(file.require("trace")));
  for (const auto& [name, entry] : file.table("interrupts").entries()) {
    ports.interrupts.emplace(parse_interrupt(name, entry), read_wire(entry));
  }
  return ports;
}

}  // namespace rvscout
