#include "sim/buses/bus.hpp"

#include "base/error.hpp"

namespace rvscout {
namespace {

std::string describe(const Transfer& transfer) {
  if (!transfer.write) return fmt::format("{} {:#x}", transfer.fetch ? "fetch" : "read", transfer.address);
  return fmt::format("write {:#x}, strobe {:#b}, data {:#x}", transfer.address, transfer.strobe, transfer.data);
}

}  // namespace

std::unique_ptr<Bus> Bus::make(const BusSpec& spec, Model& model, Environment& environment) {
  constexpr std::array kMakers{make_valid_ready, make_obi, make_wishbone, make_axi, make_axi, make_ahb_lite, make_ram};
  return kMakers.at(index_of(spec.protocol))(spec, model, environment);
}

Bus::Bus(const BusSpec& spec, Model& model, Environment& environment)
    : spec_(spec), model_(model), environment_(environment) {
  const auto require = [&](std::string_view name, const Signal& signal, unsigned width, std::string_view wanted) {
    if (!signal.wired() || signal.width() == width) return;
    const Wire& wire = spec.wires.find(name)->second;
    throw InputError("{}: `{}` has {} bits, but {}", wire.place, wire.port, signal.width(), wanted);
  };
  require("read_data", read_data_, bytes_ == 8 ? 64 : 32, "a bus is 32 or 64 bits wide");
  require("write_data", write_data_, 8 * bytes_, "it must be as wide as the read data");
  require("strobe", strobe_, bytes_, "it needs one for each byte of the data");
}

Signal Bus::connect(std::string_view name, Model::Direction direction) {
  const auto found = spec_.wires.find(name);
  return found == spec_.wires.end() ? Signal{} : model_.connect(found->second, direction);
}

void Bus::report_change(const Transfer& before, const std::optional<Transfer>& now) {
  constexpr std::array<std::string_view, 3> kNames{"bus", "fetch bus", "data bus"};
  environment_.break_protocol(
      fmt::format("{}: a request {} while it waited", kNames.at(index_of(spec_.carries)),
                  now ? "changed" : "was withdrawn"),
      fmt::format("  was  {}\n  now  {}\n", describe(before), now ? describe(*now) : "no request"));
}

}  // namespace rvscout
