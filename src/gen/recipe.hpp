// A recipe holds everything that a strategy may choose about one packet. Its fields are two flat
// arrays, so a strategy gains a new scenario or knob without being changed.
#pragma once

#include <algorithm>
#include <array>
#include <string_view>

#include "arch/isa/op.hpp"
#include "base/rng.hpp"

namespace rvscout {

// What an item of a packet is: an instruction of some Class, or one of the scenarios.
enum class Kind : u8 {
  last_class = kClassCount - 1,
#define RVSCOUT_SCENARIO(name, binder, loops, needs) name,
#include "gen/scenarios.def"
#undef RVSCOUT_SCENARIO
};

// What a target must have for a scenario to be offered.
enum class Needs : u8 {
  nothing,
  ops,  // The scenario's items each name an op, and the target must have at least one that suits.
  illegal_traps,
  pmp,
  fetch_faults,
  zifencei,
  debug_mode,
};

struct ScenarioInfo {
  std::string_view name;
  Needs needs;
};

constexpr auto kScenarios = std::to_array<ScenarioInfo>({
#define RVSCOUT_SCENARIO(name, binder, loops, needs) {#name, Needs::needs},
#include "gen/scenarios.def"
#undef RVSCOUT_SCENARIO
});
constexpr std::size_t kKindCount = kClassCount + kScenarios.size();

constexpr Kind kind_of(Class cls) { return static_cast<Kind>(cls); }
constexpr std::string_view kind_name(std::size_t kind) {
  return kind < kClassCount ? kClassNames.at(kind) : kScenarios.at(kind - kClassCount).name;
}
// Whether the items of a kind name an op.
constexpr bool has_op(std::size_t kind) {
  return kind < kClassCount || kScenarios.at(kind - kClassCount).needs == Needs::ops;
}

enum class Knob : u8 {
#define RVSCOUT_KNOB(name, scope, uniform, highest) name,
#include "gen/knobs.def"
#undef RVSCOUT_KNOB
};

struct KnobInfo {
  // What the knob is drawn for. A program's knobs come from the recipe of its first packet.
  enum class Scope : u8 { item, operand, packet, program };

  std::string_view name;
  Scope scope;
  Odds uniform;  // The knob's value under the `random` strategy.
  Odds highest;  // The most that `swarm` gives the knob.
};

constexpr auto kKnobs = std::to_array<KnobInfo>({
#define RVSCOUT_KNOB(name, scope, uniform, highest) {#name, KnobInfo::Scope::scope, uniform, highest},
#include "gen/knobs.def"
#undef RVSCOUT_KNOB
});
constexpr std::size_t kKnobCount = kKnobs.size();
static_assert(std::ranges::is_sorted(kKnobs, {}, &KnobInfo::scope), "knobs.def must keep each scope's rows together");

// A twist is a knob that is drawn for each item. The twists come first in the list of knobs.
constexpr std::size_t kTwistCount = std::ranges::count(kKnobs, KnobInfo::Scope::item, &KnobInfo::scope);

// A set that can hold any of the first `Count` knobs. It grows with the list of knobs.
template <std::size_t Count>
struct KnobSet {
  static constexpr std::size_t kBytes = (Count + 7) / 8;

  constexpr KnobSet() = default;
  constexpr KnobSet(std::initializer_list<Knob> knobs) {
    for (const Knob knob : knobs) add(knob);
  }

  [[nodiscard]] constexpr bool has(Knob knob) const {
    return has_bit(bytes.at(index_of(knob) / 8), index_of(knob) % 8);
  }
  constexpr void add(Knob knob) { bytes.at(index_of(knob) / 8) |= bit(index_of(knob) % 8); }
  constexpr void remove(Knob knob) { bytes.at(index_of(knob) / 8) &= ~bit(index_of(knob) % 8); }
  constexpr bool operator==(const KnobSet&) const = default;

  std::array<u8, kBytes> bytes{};  // Knob n is bit n % 8 of byte n / 8.
};
using Twists = KnobSet<kTwistCount>;

struct Recipe {
  std::array<u8, kKindCount> weights{};
  std::array<Odds, kKnobCount> knobs{};

  [[nodiscard]] Odds operator[](Knob knob) const { return knobs[index_of(knob)]; }
  [[nodiscard]] Odds& operator[](Knob knob) { return knobs[index_of(knob)]; }

  // A recipe with equal weights, and with each knob at its uniform value.
  static Recipe uniform();
  // A recipe with random settings that leave out many features, so that the rest meet more often.
  static Recipe swarm(Rng& rng);
  // A copy of this recipe, with each field taken from `other` at these odds.
  [[nodiscard]] Recipe mixed(const Recipe& other, Odds odds, Rng& rng) const;
};

}  // namespace rvscout
