// The bus protocols, and the names that their signals have in a target file and in real cores.
#pragma once

#include <array>
#include <span>
#include <string_view>

#include "base/bits.hpp"

namespace rvscout {

enum class Protocol : u8 { valid_ready, obi, wishbone, axi4_lite, axi4, ahb_lite, ram };
constexpr auto kProtocolNames =
    std::to_array<std::string_view>({"valid-ready", "obi", "wishbone", "axi4-lite", "axi4", "ahb-lite", "ram"});

struct BusSignal {
  enum class Need : u8 { always, for_writes, optional };
  std::string_view key;
  bool input = false;  // of the core
  Need need = Need::always;
  std::string_view endings;  // of the ports that `init` takes for it
};

std::span<const BusSignal> signals_of(Protocol protocol);

}  // namespace rvscout
