// A draft names a packet's instructions and the kinds of their operands. It is cheap, touches no
// reference model, and stays valid when items are removed, because it is bound afresh.
#pragma once

#include <vector>

#include "gen/constraints.hpp"
#include "gen/subjects.hpp"
#include "program/schedule.hpp"

namespace rvscout {

enum class ValueKind : u8 { uniform, corner, small };
constexpr unsigned kCorners = 16;

// How one register operand or immediate is chosen.
struct OperandDraft {
  enum class Choice : u8 { any, recent, same, zero, fresh };
  Choice choice = Choice::any;
  ValueKind value = ValueKind::uniform;  // of a new value or an immediate
  u8 distance = 1;                       // recent: how many instructions back
  u8 corner = 0;                         // which one, if the value is a corner case
};

struct Item {
  u64 seed = 0;    // of every remaining choice
  u16 twists = 0;  // the per-item knobs that came up
  u16 op = 0;      // for a class, a call and a hint
  // A CSR's number, an illegal instruction's bits, or a PMP entry's number above its configuration byte.
  u32 subject = 0;
  Kind kind{};
  u8 line = 0;     // of the interrupt, if it has one
  Class source{};  // of the instruction that delivers an address or a CSR's value, if that is `recent`
  OperandDraft a;  // rs1
  OperandDraft b;  // rs2 or the immediate
  OperandDraft d;

  [[nodiscard]] bool has(Knob knob) const { return has_bit(twists, index_of(knob)); }
  [[nodiscard]] bool is(Class cls) const { return kind == kind_of(cls); }
};

struct Packet {
  std::vector<Item> items;
  Stalls stalls;
};

// Choices for a whole program.
struct Setting {
  u64 seed = 0;
  bool far = false;
  bool vectored = false;
  bool nested = false;
  bool nmi = false;
  bool halts = false;
  bool reset = false;
  bool interrupts = false;  // some item may raise one
};

struct Draft {
  Setting setting;
  std::vector<Packet> packets;
};

// Turns recipes into drafts, from what a target allows.
class Drafter {
 public:
  static constexpr unsigned kPacketItems = 16;
  static constexpr unsigned kProgramPackets = 12;

  // Throws InputError if the constraints leave nothing to generate.
  Drafter(const Profile& profile, const Constraints& constraints);

  [[nodiscard]] Packet packet(const Recipe& recipe, Rng& rng) const;
  [[nodiscard]] Setting setting(const Recipe& recipe, Rng& rng) const;

  // A program whose packets come from `next_recipe()`.
  template <class Source>
  [[nodiscard]] Draft program(Source&& next_recipe, Rng& rng) const {
    Draft draft;
    for (unsigned i = 0; i < kProgramPackets; ++i) {
      const Recipe recipe = next_recipe();
      if (i == 0) draft.setting = setting(recipe, rng);
      draft.packets.push_back(packet(recipe, rng));
    }
    return draft;
  }

  [[nodiscard]] bool offers(std::size_t kind) const { return scale_[kind] > 0; }
  [[nodiscard]] bool offers(Knob knob) const { return !banned_knobs_.has(knob); }
  // The ops of a kind that may be drafted; none for most scenarios.
  [[nodiscard]] const std::vector<u16>& ops(std::size_t kind) const { return ops_[kind].all; }
  [[nodiscard]] bool allows(const Op& op) const { return allowed_[op.id]; }

 private:
  struct Choices {
    std::vector<u16> all;
    std::array<std::vector<u16>, 2> by_size;  // 32-bit, then compressed
    void add(const Op& op);
  };

  [[nodiscard]] Recipe constrained(Recipe recipe) const;
  [[nodiscard]] u16 choose_op(const Item& item, u64 favourite, Rng& rng) const;

  Subjects subjects_;
  std::array<Choices, kKindCount> ops_;
  std::array<u32, kKindCount> scale_{};
  std::vector<bool> allowed_;
  EnumSet<Knob> banned_knobs_;
};

}  // namespace rvscout
