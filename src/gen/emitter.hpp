// Writes instructions at a cursor and runs them on the reference model at once, so that every
// register and address is known.
//
// Code is not laid out in order. A jump leaves a hole, which a later jump may land in, so taken
// branches have real instructions in their shadow and almost all that is emitted also runs.
#pragma once

#include <array>

#include "arch/isa/constant.hpp"
#include "arch/iss/hart.hpp"
#include "arch/program/program.hpp"
#include "gen/space.hpp"

namespace rvscout {

// The ops that start, set-up, handler and end code are made of. Null where the ISA lacks one.
struct Basics {
  explicit Basics(const InstructionSet& set);
  // The names of the ops that a program cannot do without.
  static const std::vector<std::string_view>& required();

  const Op *add, *addi, *auipc, *beq, *bne, *blt, *jal, *jalr, *lui, *slli, *srli, *sw;
  const Op *load, *store;  // These move XLEN bits.
  const Op *csrrw, *csrrs, *csrrc, *csrrsi, *csrrci, *mret, *ecall, *fence_i;
};

class Emitter {
 public:
  explicit Emitter(const Profile& profile);

  // Starts an empty program. `space` must be set up, and `bus_errors` known.
  void begin(Region first_extent, const std::vector<Region>& bus_errors);

  // Sets `rd` through `li`.
  void constant(u8 rd, u64 value) {
    constants_.load(rd, value & mask_, [this](const Instruction& each) { emit(each); });
  }

  // Emits an instruction after which control comes to the cursor, perhaps through the trap
  // handler or many turns of a loop.
  void emit(const Instruction& instruction) { emit_bits(instruction.encode()); }
  void emit_bits(u32 bits);

  // Emits an instruction after which control comes to `destination`, and continues there. It never moves
  // the cursor first, so a PC-relative target stays right.
  void transfer(const Instruction& instruction, Region destination);

  // Writes at the cursor without running. The room must have been reserved.
  void place(u32 bits);
  void place_bytes(std::span<const u8> code);
  // Runs until control comes to the cursor. Only the user's own code may fail to get there.
  void run();
  bool try_run();

  // Writes anywhere, without running.
  void put(u64 address, u64 value, unsigned size, Content as);

  // Makes sure that `bytes` fit at the cursor, by jumping elsewhere if need be.
  void reserve(u64 bytes) {
    if (!reserve_in_place(bytes)) [[unlikely]] {
      if (!move_to_room(bytes)) out_of_memory();
    }
  }
  bool reserve_in_place(u64 bytes) {
    return extent_.size >= bytes + kExit || space.extend(extent_, bytes + kExit - extent_.size);
  }
  bool move_to_room(u64 bytes);

  // Gives up the room past the next `bytes`, so that a jump can land there.
  void trim(u64 bytes);
  // Takes the room past the next `bytes` for the caller to keep.
  Region split(u64 bytes);

  // Notes that the register holds a value that may differ from core to core.
  void forget(u8 reg) { known &= ~(1U << reg) | 1; }

  [[noreturn]] static void out_of_memory();

  [[nodiscard]] u64 cursor() const { return extent_.base; }
  [[nodiscard]] bool can_overwrite_code() const { return (extent_.access & kWrite) != 0; }
  [[nodiscard]] u64 last_address() const { return last_address_; }
  // The register that the instruction this far back wrote, or 0.
  [[nodiscard]] u8 written(unsigned distance) const { return history_ >> (8 * (distance - 1)); }

  const Basics basics;
  Space space;
  Memory memory;
  Hart hart;
  Program program;
  Content content = Content::frame;
  u32 known = 1;    // registers whose value is the same on every core
  u32 scratch = 0;  // registers that a long jump may overwrite

 private:
  // These bytes are kept free at the cursor for a jump to more room.
  static constexpr u64 kExit = 8;

  const Step& step();
  void advance(u64 bytes) {
    extent_.base += bytes;
    extent_.size -= bytes;
  }

  ConstantLoader constants_;
  u64 mask_;
  Region extent_;  // from the cursor to the end of the room that we hold
  u64 last_address_ = 0;
  u64 history_ = 0;
};

}  // namespace rvscout
