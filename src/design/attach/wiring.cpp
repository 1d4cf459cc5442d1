#include "design/attach/wiring.hpp"

#include <fmt/core.h>

#include <regex>
#include <set>

#include "base/text.hpp"

namespace rvscout {
namespace {

struct NamedPort {
  std::string name;
  std::string plain;  // in lower case, without marks of direction or underscores
  unsigned width = 0;
  bool input = false;
  bool used = false;
};

bool has(const std::string& text, const char* pattern) { return std::regex_search(text, std::regex(pattern)); }

// "i_" may also stand for "instruction", so a mark is dropped only if it always tells the direction.
std::vector<NamedPort> with_plain_names(const std::vector<harness::Port>& ports) {
  std::vector<NamedPort> named_ports;
  named_ports.reserve(ports.size());
  for (const harness::Port& port : ports)
    named_ports.push_back({port.name, lower_case(port.name), port.width, port.input});
  for (const auto& [in, out] : {std::pair{"^i_", "^o_"}, {"_(i|in)$", "_(o|out)$"}, {"^io_", "^io_$"}}) {
    const bool is_mark = std::ranges::none_of(named_ports, [&, in = in, out = out](const NamedPort& named) {
      return has(named.plain, named.input ? out : in);
    });
    const std::regex either(fmt::format("{}|{}", in, out));
    for (NamedPort& named : named_ports) {
      if (is_mark || std::string_view(in) == "^io_") named.plain = std::regex_replace(named.plain, either, "");
    }
  }
  for (NamedPort& named : named_ports) std::erase(named.plain, '_');
  return named_ports;
}

std::vector<std::string> endings_of(const BusSignal& signal) {
  std::vector<std::string> endings;
  for (const std::string_view ending : split(signal.endings, " ")) std::erase(endings.emplace_back(ending), '_');
  return endings;
}

// The bus whose ports all start with `prefix`, if the protocol's required signals are there.
std::optional<BusSpec> bus_at(Protocol protocol, const std::string& prefix, std::vector<NamedPort>& named_ports) {
  BusSpec bus{protocol};
  std::set<NamedPort*> taken;
  for (const BusSignal& signal : signals_of(protocol)) {
    const auto endings = endings_of(signal);
    const auto named = std::ranges::find_if(named_ports, [&](NamedPort& each) {
      return !each.used && !taken.contains(&each) && each.input == signal.input &&
             std::ranges::any_of(endings, [&](const std::string& ending) { return each.plain == prefix + ending; });
    });
    if (named == named_ports.end()) {
      if (signal.need == BusSignal::Need::always) return std::nullopt;
      if (signal.need == BusSignal::Need::for_writes) bus.carries = Carries::fetch;
      continue;
    }
    taken.insert(&*named);
    Wire& wire = bus.wires[std::string(signal.key)] = {named->name};
    if (signal.endings == "arprot") wire = {named->name, 2, 1};
    if (signal.endings == "hprot") wire = {named->name, 0, 1, true};
    if (signal.key == "address") bus.word_address = named->width == 30;
  }
  for (NamedPort* named : taken) named->used = true;
  if (has(prefix, "instr|inst$|ibus|imem|fetch|icache|^i$|^(axi|ahb|wb|mem|obi|m)i|^i(axi|ahb|wb|obi)"))
    bus.carries = Carries::fetch;
  return bus;
}

std::vector<BusSpec> find_buses(std::vector<NamedPort>& named_ports) {
  using enum Protocol;
  std::vector<BusSpec> buses;
  // Each protocol comes before those whose signals it also has.
  for (const Protocol protocol : {axi4, axi4_lite, ahb_lite, obi, wishbone, valid_ready, ram}) {
    const auto signals = signals_of(protocol);
    for (const std::string& ending : endings_of(*std::ranges::find(signals, "read_data", &BusSignal::key))) {
      for (const NamedPort& named : named_ports) {
        if (named.used || !named.input || (named.width != 32 && named.width != 64) || !named.plain.ends_with(ending) ||
            buses.size() == 2)
          continue;
        if (auto bus = bus_at(protocol, named.plain.substr(0, named.plain.size() - ending.size()), named_ports))
          buses.push_back(*bus);
      }
    }
  }
  if (buses.size() == 2 && buses[1].carries == Carries::fetch) std::swap(buses[0], buses[1]);
  if (buses.size() == 2 && buses[0].carries != Carries::fetch) buses.pop_back();
  if (buses.size() == 2) {
    buses[1].carries = Carries::data;
    for (BusSpec& bus : buses) bus.wires.erase("fetch");
  }
  return buses;
}

void place_input(const NamedPort& named, Wiring& wiring) {
  Ports& ports = wiring.ports;
  const bool is_reset = named.width == 1 && has(named.plain, "(rst|reset)(n|b|l|z|ni)?$|^n(rst|reset)");
  const bool active_low = is_reset && !has(named.plain, "^[^n].*(rst|reset)$|^(rst|reset)$");
  if (named.width == 1 && has(named.plain, "(clk|clock)$|^clk(always|core|sys)")) {
    ports.clocks.push_back({named.name});
  } else if (is_reset && ports.reset.port.empty() && !has(named.plain, "scan|test|debug|dbg|jtag")) {
    ports.reset = {named.name, 0, 0, active_low};
  } else if (active_low || (named.width == 1 && has(named.plain, "fetchen|^(clk|clock)en|^enable$|pwrupack|hexokay"))) {
    ports.ties.push_back({{named.name}, 1});
  } else if (has(named.plain, "fetchen")) {
    ports.ties.push_back({{named.name}, 0x5555 & low_mask(named.width)});  // a multi-bit "true"
  } else if (named.width >= 32 && has(named.plain, "boot|reset(vec|addr|pc)")) {
    ports.ties.push_back({{named.name}, 0x80000000});
  } else {
    wiring.others.push_back(named.name);
    for (unsigned index = 0; index < std::min(named.width, 32U) && has(named.plain, "irq|intr|interrupt|m[est]ip");
         ++index) {
      wiring.interrupts.push_back({named.name, index, named.width == 1 ? 0U : 1U});
    }
  }
}

}  // namespace

Wiring guess_wiring(const std::vector<harness::Port>& ports) {
  std::vector<NamedPort> named_ports = with_plain_names(ports);
  Wiring wiring;
  wiring.ports.buses = find_buses(named_ports);
  for (const NamedPort& named : named_ports) {
    if (!named.input && named.name.ends_with("rvfi_valid"))
      wiring.ports.trace.rvfi_prefix = named.name.substr(0, named.name.size() - 5);
    if (named.input && !named.used) place_input(named, wiring);
  }
  if (wiring.ports.clocks.empty()) wiring.missing.emplace_back("ports.clock");
  if (wiring.ports.reset.port.empty()) wiring.missing.emplace_back("ports.reset");
  if (wiring.ports.buses.empty() || wiring.ports.buses.back().carries == Carries::fetch)
    wiring.missing.emplace_back("[[bus]]");
  return wiring;
}

std::string to_text(const Wire& wire) {
  return fmt::format("{}{}{}", wire.inverted ? "!" : "", wire.port,
                     wire.width != 0 ? fmt::format("[{}]", wire.low) : "");
}

}  // namespace rvscout
