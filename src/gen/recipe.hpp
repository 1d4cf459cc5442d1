// A recipe holds everything that a strategy may choose about one packet. Its fields are two flat
// arrays, so a strategy gains a new scenario or knob without being changed.
#pragma once

#include <array>
#include <string_view>

#include "arch/isa/op.hpp"
#include "base/rng.hpp"

namespace rvscout {

// What an item of a packet is: an instruction of some Class, or one of these scenarios.
enum class Kind : u8 {
  loop = kClassCount,  // around the next few items
  call,                // likewise
  hint,                // a hint, or a fence with its reserved fields set
  illegal,             // one field away from a legal instruction
  mode,                // `mret` into either mode
  pmp,                 // programs an entry
  wait,                // `wfi`
  guarded_fetch,       // a jump to where the PMP or the bus may refuse
  self_modify,
  halt,  // a request to enter debug mode
};
constexpr auto kScenarioNames = std::to_array<std::string_view>(
    {"loop", "call", "hint", "illegal", "mode", "pmp", "wait", "guarded_fetch", "self_modify", "halt"});
constexpr std::size_t kKindCount = kClassCount + kScenarioNames.size();

constexpr Kind kind_of(Class cls) { return static_cast<Kind>(cls); }
constexpr std::string_view kind_name(std::size_t kind) {
  return kind < kClassCount ? kClassNames.at(kind) : kScenarioNames.at(kind - kClassCount);
}

// Each knob gives the odds of one choice.
enum class Knob : u8 {
  // Drawn for each item.
  taken,       // a branch is taken
  backward,    // a branch or jump goes back
  far,         // code or data lies far away, and so exercises high address bits
  misaligned,  // an access or a jump target
  alias,       // an access revisits a recent address or CSR
  stride,      // it lands a power of two from one; a loop walks through memory
  guarded,     // it goes where the PMP or the bus may refuse
  user,        // `mret` goes to user mode
  interrupt,   // a line rises near this item
  pulse,       // and falls again on its own
  aimed,       // operands are solved for a corner result, or a branch's are one bit apart
  compressed,  // a 16-bit op is chosen where the class has one
  step,        // a halt is followed by single steps
  trigger,     // and sets the trigger
  focus,       // the op is the packet's favourite in its class
  // Drawn for each operand.
  dependent,     // a source was written a few instructions ago
  back_to_back,  // by the one just before
  overwrite,     // so was the destination
  same,          // a register appears twice in the instruction
  zero,          // it is x0
  fresh,         // a source is loaded with a new value
  corner,        // new values and immediates are corner cases
  small,         // or near zero
  // For the packet.
  fetch_stall,
  data_stall,
  long_stall,
  // For the program, from its first packet.
  vectored,  // traps are vectored
  nested,    // the interrupt handler lets other interrupts in
  nmi,       // some interrupts are non-maskable, and there are no halts
  reset,     // reset strikes in mid-transaction
};

struct KnobInfo {
  std::string_view name;
  Odds uniform;  // its value under the `random` strategy
  Odds highest;  // the most that `swarm` gives it
};

// Under `random` every feature is on, and registers, values and immediates are uniform.
constexpr auto kKnobs = std::to_array<KnobInfo>({
    {"taken", 128, 255},      {"backward", 128, 255},  {"far", 128, 255},      {"misaligned", 32, 160},
    {"alias", 64, 255},       {"stride", 64, 255},     {"guarded", 64, 255},   {"user", 128, 255},
    {"interrupt", 16, 96},    {"pulse", 128, 255},     {"aimed", 0, 160},      {"compressed", 128, 255},
    {"step", 128, 255},       {"trigger", 128, 255},   {"focus", 0, 255},      {"dependent", 0, 255},
    {"back_to_back", 0, 255}, {"overwrite", 0, 160},   {"same", 0, 64},        {"zero", 0, 48},
    {"fresh", 64, 255},       {"corner", 0, 255},      {"small", 0, 160},      {"fetch_stall", 64, 200},
    {"data_stall", 64, 255},  {"long_stall", 32, 128}, {"vectored", 128, 255}, {"nested", 128, 255},
    {"nmi", 64, 160},         {"reset", 16, 48},
});
constexpr std::size_t kTwistCount = index_of(Knob::focus) + 1;  // the knobs that are drawn for each item
constexpr std::size_t kKnobCount = kKnobs.size();
static_assert(kKnobCount == index_of(Knob::reset) + 1);

struct Recipe {
  std::array<u8, kKindCount> weights{};
  std::array<Odds, kKnobCount> knobs{};

  [[nodiscard]] Odds operator[](Knob knob) const { return knobs[index_of(knob)]; }
  [[nodiscard]] Odds& operator[](Knob knob) { return knobs[index_of(knob)]; }

  // Equal weights, and each knob at its uniform value.
  static Recipe uniform();
  // Random settings that leave out many features, so that the rest meet more often.
  static Recipe swarm(Rng& rng);
  // This one, with each field taken from `other` at these odds.
  [[nodiscard]] Recipe mixed(const Recipe& other, Odds odds, Rng& rng) const;
};

}  // namespace rvscout
