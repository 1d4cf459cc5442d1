// The facts about a drafted item to which `scout` credits coverage.
#pragma once

#include <array>
#include <vector>

#include "gen/draft.hpp"
#include "search/saved_model.hpp"

namespace rvscout {

// A trait is one fact of some family about one sort of item, such as the CSR of a CSR instruction.
// The traits that share a family and a sort form a group.
struct Trait {
  // traits.cpp gives each family's name and says what its facts are.
  enum class Family : u8 {
    kind,
    subject,
    form,
    values,
    dependence,
    twists,
    interrupt,
    stalls,
    setting,
    sequence,
    halted,
    held_up
  };
  static constexpr std::size_t kFamilies = index_of(Family::held_up) + 1;

  // An item's sort is its kind, except that illegal instructions are told apart by the part of a
  // decoder that they meet.
  enum Sort : u8 {
    kIllegalShort = kKindCount,
    kIllegalRegisters,
    kIllegalImmediate,
    kIllegalSystem,
    kAbsentCsr,
    kSorts
  };
  static constexpr std::size_t kGroups = kFamilies * kSorts;

  // The list in which `member` is a place.
  enum class List : u8 { none, ops, sorts };

  Family family{};
  u8 sort = 0;
  u16 member = 0;  // The op or the kind that the fact names, or 0 if it names neither.
  // The rest of the fact. Saved models hold it as it is, so it must not depend on the order of any
  // list. A family whose details change their meaning must take a new name.
  u32 detail = 0;

  [[nodiscard]] u32 group() const { return index_of(family) * kSorts + sort; }
  [[nodiscard]] List list() const;
  // Mixes the fields into 32 bits. Different traits may have the same digest.
  [[nodiscard]] u32 digest() const;
  // How likely a group is to matter, before anything is known of the core.
  static float prior(u32 group);

  static Names family_names();
  static Names sort_names();

  bool operator==(const Trait& other) const { return std::bit_cast<u64>(*this) == std::bit_cast<u64>(other); }
  struct Hash {
    std::size_t operator()(Trait trait) const {
      const u64 bits = std::bit_cast<u64>(trait);
      return (bits ^ bits >> 29) * 0x9e3779b97f4a7c15 >> 32;
    }
  };
};

// The names of the ops, indexed by Op::id.
Names op_names(const InstructionSet& set);

// The traits that an item has wherever it stands, from the broadest to the finest.
using OwnTraits = std::array<Trait, 7>;
OwnTraits own_traits(const InstructionSet& set, const Item& item);

inline bool is_access(const Item& item) { return item.is(Class::load) || item.is(Class::store); }

// The trait of two neighbouring items. `data_waits` says that accesses are slow.
Trait sequence_trait(const Item& first, const Item& second, bool data_waits);

// Appends the traits that a packet's items have from their places in the packet and in the program.
void add_context_traits(const Setting& setting, const Packet& packet, std::vector<Trait>& traits);

// The wait states that a phase of a transfer meets on average.
inline float mean_wait(Odds odds, u8 longest) { return static_cast<float>(odds * (1 + longest)) / 510; }

}  // namespace rvscout
