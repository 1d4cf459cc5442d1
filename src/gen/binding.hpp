// The state that items share while a draft is bound to real values, and the binders of each
// kind of item. An item that cannot be bound where it stands is dropped, perhaps after some of
// its set-up, which is harmless.
#pragma once

#include <optional>
#include <vector>

#include "gen/guarded.hpp"
#include "gen/registers.hpp"

namespace rvscout {

// A loop's body runs again with other values, so it holds only items that are safe for any.
struct Loop {
  u64 head = 0;
  u64 items_left = 0;
  u8 counter = 0;
  u8 pointer = 0;  // The register that walks through memory, or 0 if there is none.
  i64 stride = 0;
  bool compressed = false;
};

struct Call {
  Region continuation;
  u64 items_left = 0;
  u8 link = 0;
  bool compressed = false;
};

struct Binding {
  Binding(const Profile& core, const Constraints& limits, const Drafter& menu);

  [[nodiscard]] const Op& op_of(const Item& item) const { return profile.set().ops()[item.op]; }
  // Returns null if the op is absent or banned.
  [[nodiscard]] const Op* if_allowed(const Op* op) const { return op != nullptr && drafter.allows(*op) ? op : nullptr; }
  // The most bytes that one item, and the end of a loop, can take.
  [[nodiscard]] u64 item_room() const { return u64{5} * profile.isa.xlen; }

  [[nodiscard]] bool is_open(const Op& op, u32 bits) const { return doubtful[op.id] && profile.result_is_open(bits); }
  [[nodiscard]] bool is_avoided(const Op& op, u32 bits) const { return doubtful[op.id] && profile.is_avoided(bits); }

  // Chooses the destination, and emits. Returns the destination, or x0 if it was dropped.
  u8 finish(Instruction instruction, const Item& item);
  // Emits an instruction whose destination is chosen. Returns the destination, or x0 if it was dropped.
  u8 emit_result(const Instruction& instruction);

  const Profile& profile;
  const Constraints& constraints;
  const Drafter& drafter;
  const Op* short_nop;
  Emitter emitter;
  const Basics& basics = emitter.basics;
  Hart& hart = emitter.hart;
  Layout layout;
  Registers registers{emitter};
  DataPool data{emitter, layout};
  GuardedArea guarded{emitter, layout, data, short_nop};
  Setting setting;
  Rng rng;  // The random stream of the item that is being bound.

  std::optional<Loop> loop;
  std::vector<Call> calls;
  const CsrSpec* last_csr = nullptr;
  bool startup_locks_pmp = false;
  u64 shadows = 0;  // The number of emitted instructions that may never run.

  // The members below are looked up once, for speed.
  const Op* short_branch;
  const Op* short_return;
  std::array<std::vector<const Op*>, kClassCount> producers;  // The 32-bit ops that can deliver a chosen value.
  std::vector<bool> doubtful;                                 // For each op, whether it is custom or a waiver names it.
  Csrs trial;  // A copy of the CSRs on which a write is tried before it is emitted.
};

// The binders of the scenarios. The bind_*.cpp files define them.
#define RVSCOUT_SCENARIO(name, binder, loops, needs) void binder(Binding& b, const Item& item);
#include "gen/scenarios.def"
#undef RVSCOUT_SCENARIO

// handlers.cpp
void write_handlers(Binding& b);

// frame.cpp
void emit_start(Binding& b);
void emit_packet_end(Binding& b);
void emit_end(Binding& b);

// bind_compute.cpp
void bind_compute(Binding& b, const Item& item);
void bind_plain(Binding& b, const Item& item);
// Puts `value` in a register among `allowed`. If the item's first operand is `recent`, it comes
// from an instruction of the drafted class and distance. May give kNoRegister.
u8 deliver(Binding& b, u32 allowed, u64 value, const Item& item);

// bind_memory.cpp
void bind_memory(Binding& b, const Item& item);
// Fills in rs1 and the offset so that they add up to `address`.
bool point_at(Binding& b, Instruction& instruction, u64 address, const Item& item);

// bind_control.cpp
void bind_branch(Binding& b, const Item& item);
// Emits a branch whose operands are already chosen.
void emit_branch(Binding& b, Instruction branch, const Item& item);
void bind_jump(Binding& b, const Item& item);
void close_loop(Binding& b);
void close_call(Binding& b);
// Room for code that a register will point at. The cursor stays usable.
std::optional<Region> choose_indirect_target(Binding& b, const Item& item);

// bind_csr.cpp
void bind_csr(Binding& b, const Item& item);
void write_csr(Binding& b, const Op* op, u16 number, u64 operand);

// bind_privilege.cpp
void enter_machine_mode(Binding& b);
// Runs before an item, and makes it likely that an interrupt can be taken.
void prepare_interrupt(Binding& b);
// Runs after an item, and raises an interrupt near it.
void cue_interrupt(Binding& b, const Item& item);
// Whether mstatus, as `b.trial` has it after a write, keeps the program's path fixed.
bool status_is_safe(const Binding& b, Action action);

// bind_pmp.cpp
// Whether the entries, as `b.trial` has them, leave everything outside the guarded area alone.
bool pmp_is_safe(const Binding& b);
u64 napot_address(Region region);

// bind_pinned.cpp
void bind_pinned(Binding& b, const Item& item, const PinnedInstruction& pin);

// bind_odd.cpp
// Any legal instruction, for a place where it will not run.
u32 random_instruction(Binding& b);

}  // namespace rvscout
