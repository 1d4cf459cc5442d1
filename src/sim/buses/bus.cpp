#include "sim/buses/bus.hpp"

#include <bit>

#include "base/error.hpp"

namespace rvscout {
inline namespace RVSCOUT_LANGUAGE {
namespace {

const Wire* find_wire(const BusSpec& spec, std::string_view name) {
  const auto found = spec.wires.find(name);
  return found != spec.wires.end() ? &found->second : nullptr;
}

// The bits of a wire that belong to one lane, if it has `bits` for each.
Wire part_of(Wire wire, unsigned lane, unsigned lanes, unsigned bits) {
  if (lanes == 1) return wire;
  wire.low += lane * bits;
  wire.width = bits;
  return wire;
}

}  // namespace

unsigned count_lanes(const BusSpec& spec, const CorePorts& ports) {
  const std::optional<unsigned> bits = ports.width_of(*find_wire(spec, "read_data"));
  if (!bits) return 1;
  const auto require = [&](std::string_view name, const auto& is_right, std::string_view wanted) {
    const Wire* wire = find_wire(spec, name);
    const std::optional<unsigned> width = wire != nullptr ? ports.width_of(*wire) : std::nullopt;
    if (width && !is_right(*width))
      throw InputError("{}: `{}` has {} bits, but {}", wire->place, wire->port, *width, wanted);
  };
  require(
      "read_data",
      [](unsigned width) { return std::has_single_bit(width) && width >= 32 && width <= 64 * Lanes::kMost; },
      "a bus's width is a power of two from 32 to 1,024");
  require(
      "write_data", [&](unsigned width) { return width == *bits; }, "it must be as wide as the read data");
  require(
      "strobe", [&](unsigned width) { return width == *bits / 8; }, "it needs one for each byte of the data");
  return (*bits + 63) / 64;
}

void require_error_granule(const Profile& profile, const BusSpec& spec, const CorePorts& ports) {
  const unsigned lanes = count_lanes(spec, ports);
  if (profile.bus_errors == 0 || lanes == 1 || profile.error_granule >= 8 * lanes) return;
  throw InputError("{}: an error on this bus spoils {} bytes, so `core.error_granule` must be at least that",
                   find_wire(spec, "read_data")->place, 8 * lanes);
}

std::unique_ptr<Bus> Bus::make(const BusSetup& setup) {
  constexpr std::array kMakers{make_valid_ready, make_obi, make_wishbone, make_axi, make_axi, make_ahb_lite, make_ram};
  return kMakers.at(index_of(setup.spec.protocol))(setup);
}

Bus::Bus(const BusSetup& setup)
    : spec_(setup.spec),
      ports_(setup.ports),
      environment_(setup.environment),
      width_{ports_.bytes_of(*find_wire(spec_, "read_data")), count_lanes(spec_, ports_)} {
  const unsigned lanes = width_.lanes;
  for (unsigned i = 0; i < lanes; ++i) {
    data_[i].read = ports_.input(part_of(*find_wire(spec_, "read_data"), i, lanes, 64));
    if (const Wire* wire = find_wire(spec_, "write_data")) data_[i].write = ports_.output(part_of(*wire, i, lanes, 64));
    if (const Wire* wire = find_wire(spec_, "strobe")) data_[i].strobe = ports_.output(part_of(*wire, i, lanes, 8));
  }
}

Signal Bus::input(std::string_view name) {
  const Wire* wire = find_wire(spec_, name);
  return wire != nullptr ? ports_.input(*wire) : Signal();
}

Signal Bus::output(std::string_view name) {
  const Wire* wire = find_wire(spec_, name);
  return wire != nullptr ? ports_.output(*wire) : Signal();
}

std::string_view Bus::name() const {
  constexpr std::array<std::string_view, 3> kNames{"bus", "fetch bus", "data bus"};
  return kNames.at(index_of(spec_.carries));
}

// Of a wide bus, these two show the first lane.
void Bus::report_change(const Transfer& before, const Transfer& now) {
  environment_.report_broken(fmt::format("{}: a request changed while it waited", name()),
                             "  was  address {:#x}, write {:d}, strobe {:#b}, data {:#x}\n"
                             "  now  address {:#x}, write {:d}, strobe {:#b}, data {:#x}\n",
                             before.address, before.write, before.lanes[0].strobe, before.lanes[0].data, now.address,
                             now.write, now.lanes[0].strobe, now.lanes[0].data);
}

void Bus::report_withdrawal(const Transfer& before) {
  environment_.report_broken(fmt::format("{}: a request was withdrawn while it waited", name()),
                             "  was  address {:#x}, write {:d}, strobe {:#b}, data {:#x}\n  now  no request\n",
                             before.address, before.write, before.lanes[0].strobe, before.lanes[0].data);
}

}  // namespace RVSCOUT_LANGUAGE
}  // namespace rvscout
