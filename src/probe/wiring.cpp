#include "probe/wiring.hpp"

#include <fmt/core.h>

#include <regex>
#include <set>

#include "base/text.hpp"

namespace rvscout {
namespace {

struct Pin {
  std::string name;
  std::string plain;  // in lower case, without marks of direction or underscores
  unsigned width = 0;
  bool input = false;
  bool used = false;
};

bool has(const std::string& text, const char* pattern) { return std::regex_search(text, std::regex(pattern)); }

// "i_" may also stand for "instruction", so a mark is dropped only if it always tells the direction.
std::vector<Pin> plain_pins(const std::vector<harness::Port>& ports) {
  std::vector<Pin> pins;
  pins.reserve(ports.size());
  for (const harness::Port& port : ports) pins.push_back({port.name, lower_case(port.name), port.width, port.input});
  for (const auto& [in, out] : {std::pair{"^i_", "^o_"}, {"_(i|in)$", "_(o|out)$"}, {"^io_", "^io_$"}}) {
    const bool is_mark = std::ranges::none_of(
        pins, [&, in = in, out = out](const Pin& pin) { return has(pin.plain, pin.input ? out : in); });
    const std::regex either(fmt::format("{}|{}", in, out));
    for (Pin& pin : pins) {
      if (is_mark || std::string_view(in) == "^io_") pin.plain = std::regex_replace(pin.plain, either, "");
    }
  }
  for (Pin& pin : pins) std::erase(pin.plain, '_');
  return pins;
}

std::vector<std::string> endings_of(const BusSignal& signal) {
  std::vector<std::string> endings;
  for (const std::string_view ending : split(signal.endings, " ")) std::erase(endings.emplace_back(ending), '_');
  return endings;
}

// The bus whose ports all start with `prefix`, if the protocol's required signals are there.
std::optional<BusSpec> bus_at(Protocol protocol, const std::string& prefix, std::vector<Pin>& pins) {
  BusSpec bus{protocol};
  std::set<Pin*> taken;
  for (const BusSignal& signal : signals_of(protocol)) {
    const auto endings = endings_of(signal);
    const auto pin = std::ranges::find_if(pins, [&](Pin& each) {
      return !each.used && !taken.contains(&each) && each.input == signal.input &&
             std::ranges::any_of(endings, [&](const std::string& ending) { return each.plain == prefix + ending; });
    });
    if (pin == pins.end()) {
      if (signal.need == BusSignal::Need::always) return std::nullopt;
      if (signal.need == BusSignal::Need::for_writes) bus.carries = Carries::fetch;
      continue;
    }
    taken.insert(&*pin);
    Wire& wire = bus.wires[std::string(signal.key)] = {pin->name};
    if (signal.endings == "arprot") wire = {pin->name, 2, 1};
    if (signal.endings == "hprot") wire = {pin->name, 0, 1, true};
    if (signal.key == "address") bus.word_address = pin->width == 30;
  }
  for (Pin* pin : taken) pin->used = true;
  if (has(prefix, "instr|inst$|ibus|imem|fetch|icache|^i$|^(axi|ahb|wb|mem|obi|m)i|^i(axi|ahb|wb|obi)"))
    bus.carries = Carries::fetch;
  return bus;
}

std::vector<BusSpec> find_buses(std::vector<Pin>& pins) {
  using enum Protocol;
  std::vector<BusSpec> buses;
  // Each protocol comes before those whose signals it also has.
  for (const Protocol protocol : {axi4, axi4_lite, ahb_lite, obi, wishbone, valid_ready, ram}) {
    const auto signals = signals_of(protocol);
    for (const std::string& ending : endings_of(*std::ranges::find(signals, "read_data", &BusSignal::key))) {
      for (const Pin& pin : pins) {
        if (pin.used || !pin.input || (pin.width != 32 && pin.width != 64) || !pin.plain.ends_with(ending) ||
            buses.size() == 2)
          continue;
        if (auto bus = bus_at(protocol, pin.plain.substr(0, pin.plain.size() - ending.size()), pins))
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

void place_input(const Pin& pin, Wiring& wiring) {
  Ports& ports = wiring.ports;
  const bool is_reset = pin.width == 1 && has(pin.plain, "(rst|reset)(n|b|l|z|ni)?$|^n(rst|reset)");
  const bool active_low = is_reset && !has(pin.plain, "^[^n].*(rst|reset)$|^(rst|reset)$");
  if (pin.width == 1 && has(pin.plain, "(clk|clock)$|^clk(always|core|sys)")) {
    ports.clocks.push_back({pin.name});
  } else if (is_reset && ports.reset.port.empty() && !has(pin.plain, "scan|test|debug|dbg|jtag")) {
    ports.reset = {pin.name, 0, 0, active_low};
  } else if (active_low || (pin.width == 1 && has(pin.plain, "fetchen|^(clk|clock)en|^enable$|pwrupack|hexokay"))) {
    ports.ties.push_back({{pin.name}, 1});
  } else if (has(pin.plain, "fetchen")) {
    ports.ties.push_back({{pin.name}, 0x5555 & low_mask(pin.width)});  // a multi-bit "true"
  } else if (pin.width >= 32 && has(pin.plain, "boot|reset(vec|addr|pc)")) {
    ports.ties.push_back({{pin.name}, 0x80000000});
  } else {
    wiring.others.push_back(pin.name);
    for (unsigned index = 0; index < std::min(pin.width, 32U) && has(pin.plain, "irq|intr|interrupt|m[est]ip");
         ++index) {
      wiring.interrupts.push_back({pin.name, index, pin.width == 1 ? 0U : 1U});
    }
  }
}

}  // namespace

Wiring guess_wiring(const std::vector<harness::Port>& ports) {
  std::vector<Pin> pins = plain_pins(ports);
  Wiring wiring;
  wiring.ports.buses = find_buses(pins);
  for (const Pin& pin : pins) {
    if (!pin.input && pin.name.ends_with("rvfi_valid"))
      wiring.ports.trace.rvfi_prefix = pin.name.substr(0, pin.name.size() - 5);
    if (pin.input && !pin.used) place_input(pin, wiring);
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
