#include "gen/emitter.hpp"

#include <algorithm>
#include <utility>

#include "base/error.hpp"

namespace rvscout {

Basics::Basics(const InstructionSet& set)
    : add(set.find("add")),
      addi(set.find("addi")),
      auipc(set.find("auipc")),
      beq(set.find("beq")),
      bne(set.find("bne")),
      blt(set.find("blt")),
      jal(set.find("jal")),
      jalr(set.find("jalr")),
      lui(set.find("lui")),
      slli(set.find("slli")),
      srli(set.find("srli")),
      sw(set.find("sw")),
      load(set.find(set.isa().xlen == 32 ? "lw" : "ld")),
      store(set.find(set.isa().xlen == 32 ? "sw" : "sd")),
      csrrw(set.find("csrrw")),
      csrrs(set.find("csrrs")),
      csrrc(set.find("csrrc")),
      csrrsi(set.find("csrrsi")),
      csrrci(set.find("csrrci")),
      mret(set.find("mret")),
      ecall(set.find("ecall")),
      fence_i(set.find("fence.i")) {}

const std::vector<std::string_view>& Basics::required() {
  static const std::vector<std::string_view> names{"add",   "addi",  "addiw", "auipc",  "beq",    "bne", "blt", "jal",
                                                   "jalr",  "lui",   "slli",  "srli",   "lw",     "sw",  "ld",  "sd",
                                                   "csrrw", "csrrs", "csrrc", "csrrsi", "csrrci", "mret"};
  return names;
}

Emitter::Emitter(const Profile& profile)
    : basics(profile.set()), hart(profile, memory), constants_(profile.set()), mask_(profile.isa.mask()) {
  program.xlen = profile.isa.xlen;
}

void Emitter::begin(Region first_extent, const std::vector<Region>& bus_errors) {
  memory.clear();
  hart.reset(bus_errors);
  program.bytes.clear();
  program.spans.clear();
  program.schedule = {};
  program.schedule.errors = bus_errors;
  program.entry = first_extent.base;
  program.body_instructions = 0;
  content = Content::frame;
  known = 1;
  extent_ = first_extent;
  history_ = 0;
}

void Emitter::put(u64 address, u64 value, unsigned size, Content as) {
  memory.write(address, size, value);
  program.add(address, value, size, as);
}

void Emitter::place(u32 bits) {
  const unsigned size = instruction_size(bits);
  put(cursor(), bits, size, content);
  program.body_instructions += content == Content::body ? 1 : 0;
  last_address_ = cursor();
  advance(size);
}

void Emitter::place_bytes(std::span<const u8> code) {
  memory.write(cursor(), code);
  program.add(cursor(), code, content);
  advance(code.size());
}

const Step& Emitter::step() {
  const Step& done = hart.step();
  ++program.schedule.steps;
  for (const RegisterWrite& write : done.writes) {
    known = write.unknown == 0 ? known | 1U << write.index : known & ~(1U << write.index);
  }
  history_ = history_ << 8 | done.rd().index;
  return done;
}

bool Emitter::try_run() {
  constexpr u64 kLongestDetour = 10'000'000;
  // Code that has gone astray mostly traps over and over, which ends the wait much sooner.
  constexpr u64 kCostOfTrap = 1000;
  for (u64 count = 0; hart.pc() != cursor() && count < kLongestDetour;) count += step().trap ? kCostOfTrap : 1;
  return hart.pc() == cursor();
}

void Emitter::run() {
  if (!try_run()) throw std::logic_error(fmt::format("generated code does not come to {:#x}", cursor()));
}

void Emitter::emit_bits(u32 bits) {
  reserve(4);
  hart.expect(bits);
  place(bits);
  if (step().trap && instruction_size(bits) == 2) advance(2);  // The handler resumes four bytes on.
  if (hart.pc() != cursor()) run();
}

void Emitter::transfer(const Instruction& instruction, Region destination) {
  const u32 bits = instruction.encode();
  hart.expect(bits);
  place(bits);
  space.release(std::exchange(extent_, destination));
  step();
  run();
}

bool Emitter::move_to_room(u64 bytes) {
  const u64 reach = basics.jal->imm.max();
  const u64 here = cursor();
  // There must be room for several instructions, or the program would be mostly jumps.
  Space::Request request{here, std::max<u64>(bytes + kExit, 4 * Space::kSmallest)};
  request.lowest = here - std::min(here, reach);
  request.highest = here + reach;
  if (const auto near = space.take(request)) {
    transfer({basics.jal, 0, 0, 0, static_cast<i64>(near->base - here)}, *near);
    return true;
  }
  const u64 long_reach = program.xlen == 32 ? mask_ : bit(31) - bit(12);
  request.lowest = here - std::min(here, long_reach);
  request.highest = here + long_reach;
  const auto far = scratch != 0 ? space.take(request) : std::nullopt;
  if (!far) return false;
  const auto base = static_cast<u8>(std::countr_zero(scratch));
  const i64 low = sign_extend(far->base - here, 12);
  place(Instruction{basics.auipc, base, 0, 0, sign_extend(far->base - here - low, 32)}.encode());
  step();
  transfer({basics.jalr, 0, base, 0, low}, *far);
  return true;
}

Region Emitter::split(u64 bytes) {
  const Region rest{cursor() + bytes, extent_.size - bytes, extent_.access};
  extent_.size = bytes;
  return rest;
}

void Emitter::trim(u64 bytes) {
  if (bytes < extent_.size) space.release(split(bytes));
}

void Emitter::out_of_memory() {
  throw InputError("the memory map is too small for the program: give [[memory]] more room, or shorten the program");
}

}  // namespace rvscout
