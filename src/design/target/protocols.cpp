#include "design/target/protocols.hpp"

namespace rvscout {
namespace {

using enum BusSignal::Need;
constexpr bool kIn = true;
constexpr bool kOut = false;

// clang-format off
constexpr BusSignal kAddress{"address", kOut, always, "addr address adr a"};
constexpr BusSignal kReadData{"read_data", kIn, always, "rdata read_data rd_data dat_miso dat_r rdt dat data din"};
constexpr BusSignal kWriteData{"write_data", kOut, for_writes, "wdata write_data wr_data dat_mosi dat_w dat data dout"};
constexpr BusSignal kStrobe{"strobe", kOut, for_writes, "wstrb strb be sel wmask mask ben"};
constexpr BusSignal kWrite{"write", kOut, optional, "we wen write wr wr_en"};
constexpr BusSignal kFetch{"fetch", kOut, optional, "instr"};
constexpr BusSignal kError{"error", kIn, optional, "err error"};

constexpr auto kValidReady = std::to_array<BusSignal>({
    {"valid", kOut, always, "valid req"}, {"ready", kIn, always, "ready ack"},
    kAddress, kReadData, kWriteData, kStrobe, kWrite, kFetch, kError});

constexpr auto kObi = std::to_array<BusSignal>({
    {"request", kOut, always, "req"}, {"grant", kIn, always, "gnt"}, {"response", kIn, always, "rvalid"},
    kAddress, kReadData, kWriteData, kStrobe, {"write", kOut, for_writes, "we"}, kFetch, kError});

constexpr auto kWishbone = std::to_array<BusSignal>({
    {"cyc", kOut, always, "cyc"}, {"stb", kOut, optional, "stb"}, {"ack", kIn, always, "ack"},
    {"stall", kIn, optional, "stall"}, {"cti", kOut, optional, "cti"}, {"bte", kOut, optional, "bte"},
    kAddress, kReadData, kWriteData, kStrobe, {"write", kOut, for_writes, "we"}, kFetch, kError});

// The first kLite are those of AXI4-Lite.
constexpr std::size_t kLite = 18;
constexpr auto kAxi = std::to_array<BusSignal>({
    {"arvalid", kOut, always, "arvalid"}, {"arready", kIn, always, "arready"}, {"araddr", kOut, always, "araddr"},
    {"rvalid", kIn, always, "rvalid"}, {"rready", kOut, optional, "rready"}, {"read_data", kIn, always, "rdata"},
    {"rresp", kIn, optional, "rresp"}, {"fetch", kOut, optional, "arprot"},
    {"awvalid", kOut, for_writes, "awvalid"}, {"awready", kIn, for_writes, "awready"},
    {"awaddr", kOut, for_writes, "awaddr"},
    {"wvalid", kOut, for_writes, "wvalid"}, {"wready", kIn, for_writes, "wready"},
    {"write_data", kOut, for_writes, "wdata"}, {"strobe", kOut, for_writes, "wstrb"},
    {"bvalid", kIn, for_writes, "bvalid"}, {"bready", kOut, optional, "bready"}, {"bresp", kIn, optional, "bresp"},
    {"arlen", kOut, always, "arlen"}, {"arsize", kOut, optional, "arsize"}, {"arburst", kOut, optional, "arburst"},
    {"arid", kOut, optional, "arid"}, {"rid", kIn, optional, "rid"}, {"rlast", kIn, optional, "rlast"},
    {"awlen", kOut, optional, "awlen"}, {"awsize", kOut, optional, "awsize"}, {"awburst", kOut, optional, "awburst"},
    {"awid", kOut, optional, "awid"}, {"bid", kIn, optional, "bid"}, {"wlast", kOut, optional, "wlast"}});

constexpr auto kAhbLite = std::to_array<BusSignal>({
    {"htrans", kOut, always, "htrans"}, {"hsize", kOut, always, "hsize"}, {"hready", kIn, always, "hready"},
    {"address", kOut, always, "haddr"}, {"read_data", kIn, always, "hrdata"},
    {"write_data", kOut, for_writes, "hwdata"}, {"write", kOut, for_writes, "hwrite"},
    {"fetch", kOut, optional, "hprot"}, {"error", kIn, optional, "hresp"}});

constexpr auto kRam = std::to_array<BusSignal>({
    {"enable", kOut, optional, "en ce cs enable"}, kAddress, kReadData, kWriteData, kStrobe, kWrite, kFetch, kError});
// clang-format on

}  // namespace

std::span<const BusSignal> signals_of(Protocol protocol) {
  constexpr std::array<std::span<const BusSignal>, kProtocolNames.size()> kAll{
      kValidReady, kObi, kWishbone, std::span(kAxi).first(kLite), kAxi, kAhbLite, kRam};
  return kAll.at(index_of(protocol));
}

}  // namespace rvscout
