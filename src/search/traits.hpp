// The facts about a drafted item to which `scout` credits coverage.
#pragma once

#include <array>
#include <vector>

#include "gen/draft.hpp"

namespace rvscout {

// A group is one family of facts about one kind of item, such as the CSR of a CSR instruction.
// Saved models hold these numbers, so their meanings must stay.
struct Trait {
  static constexpr unsigned kDetailBits = 22;
  static constexpr std::size_t kGroups = 1024;
  u32 key = 0;

  [[nodiscard]] u32 group() const { return key >> kDetailBits; }
  // How likely a group is to matter, before anything is known of the core.
  static float prior(u32 group);
};

// Those that an item has wherever it stands, from the broadest to the finest.
using OwnTraits = std::array<Trait, 7>;
OwnTraits own_traits(const InstructionSet& set, const Item& item);

inline bool is_access(const Item& item) { return item.is(Class::load) || item.is(Class::store); }

// That of two neighbours. `data_waits` says that accesses are slow.
Trait sequence_trait(const Item& first, const Item& second, bool data_waits);

// Appends those that a packet's items have from their places in it, and in the program.
void add_context_traits(const Setting& setting, const Packet& packet, std::vector<Trait>& traits);

// The wait states that a phase of a transfer meets on average.
inline float mean_wait(Odds odds, u8 longest) { return static_cast<float>(odds * (1 + longest)) / 510; }

}  // namespace rvscout
