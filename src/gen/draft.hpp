// A draft names a packet's instructions and the kinds of their operands. It is cheap, touches no
// reference model, and stays valid when items are removed, because it is bound afresh.
#pragma once

#include <vector>

#include "arch/program/pinned.hpp"
#include "arch/program/schedule.hpp"
#include "gen/constraints.hpp"
#include "gen/subjects.hpp"

namespace rvscout {

enum class ValueKind : u8 { uniform, corner, small };
constexpr unsigned kCorners = 16;

// How one register operand or immediate is chosen.
struct OperandDraft {
  enum class Choice : u8 { any, recent, same, zero, fresh };
  Choice choice = Choice::any;
  ValueKind value = ValueKind::uniform;  // The kind of value that a fresh register or an immediate gets.
  u8 distance = 1;                       // How many instructions ago a `recent` register was written.
  u8 corner = 0;                         // Which corner case the value is, if it is one.
  bool operator==(const OperandDraft&) const = default;
};

struct Item {
  u64 seed = 0;     // The binder draws every remaining choice from this seed.
  Twists twists;    // The knobs that came up for this item.
  u16 op = 0;       // The op's id if the kind `has_op`, and otherwise 0.
  u32 subject = 0;  // A CSR's number, an illegal instruction's bits, or a packed PmpSubject.
  u32 pin = 0;      // If this is not 0, the item runs the draft's pin of this number, counting from 1.
  Kind kind{};
  u8 line = 0;     // The interrupt line that rises, if the item has an interrupt.
  Class source{};  // If `a` is `recent`, an instruction of this class delivers the address or the CSR's value.
  OperandDraft a;  // This operand is rs1.
  OperandDraft b;  // This operand is rs2 or the immediate.
  OperandDraft d;  // This operand is rd.

  [[nodiscard]] bool has(Knob knob) const { return twists.has(knob); }
  [[nodiscard]] bool is(Class cls) const { return kind == kind_of(cls); }
  void clear(Knob knob) { twists.remove(knob); }
  bool operator==(const Item&) const = default;
};

struct Packet {
  std::vector<Item> items;
  Stalls stalls;
  bool operator==(const Packet&) const = default;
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
  bool interrupts = false;  // Items may raise interrupts.
  u32 timing = 0;           // Changing this gives the same instructions other waits, delays and time of reset.
  bool operator==(const Setting&) const = default;
};

struct Draft {
  Setting setting;
  std::vector<Packet> packets;
  std::vector<PinnedInstruction> pins;

  // Joins two drafts. The result has this draft's setting.
  [[nodiscard]] Draft followed_by(const Draft& other) const;
  bool operator==(const Draft&) const = default;
};

// Whether an item can be pinned to such an op.
constexpr bool can_pin(const Op& op) {
  return op.action == Action::compute || op.action == Action::auipc || op.action == Action::branch ||
         op.action == Action::load || op.action == Action::store;
}

// Whether an item of this kind computes a value in the simplest way.
constexpr bool is_plain(Kind kind) {
  return kind <= kind_of(Class::shift) || kind == kind_of(Class::bitmanip) || kind == Kind::hint;
}

// Whether the value is 0, 1, -1, or the least or greatest signed value.
constexpr bool is_corner(u64 value, unsigned xlen) {
  return value <= 1 || value == low_mask(xlen) || value == bit(xlen - 1) || value == low_mask(xlen - 1);
}

// Turns recipes into drafts, from what a target allows.
class Drafter {
 public:
  static constexpr unsigned kPacketItems = 16;
  static constexpr unsigned kProgramPackets = 12;

  // Throws InputError if the constraints leave nothing to generate.
  Drafter(const Profile& profile, const Constraints& constraints);

  [[nodiscard]] Packet packet(const Recipe& recipe, Rng& rng) const;
  [[nodiscard]] Stalls stalls(const Recipe& recipe, Rng& rng) const;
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
  // The ops of a kind that may be drafted. Most scenarios have none.
  [[nodiscard]] const std::vector<u16>& ops(std::size_t kind) const { return ops_[kind].all; }
  [[nodiscard]] bool allows(const Op& op) const { return allowed_[op.id]; }

 private:
  struct Choices {
    std::vector<u16> all;
    std::array<std::vector<u16>, 2> by_size;  // The 32-bit ops come first, and then the compressed ones.
    void add(const Op& op);
  };

  [[nodiscard]] Recipe constrained(Recipe recipe) const;
  [[nodiscard]] u16 choose_op(const Item& item, u64 favourite, Rng& rng) const;

  Subjects subjects_;
  std::array<Choices, kKindCount> ops_;
  std::array<u32, kKindCount> scale_{};
  std::vector<bool> allowed_;
  KnobSet<kKnobCount> banned_knobs_;
};

}  // namespace rvscout
