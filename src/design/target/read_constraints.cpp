#include <algorithm>

#include "arch/isa/assembly.hpp"
#include "design/target/read.hpp"
#include "gen/emitter.hpp"
#include "gen/layout.hpp"

namespace rvscout {
namespace {

Region read_region(TomlSection section, const Isa& isa) {
  // Physical addresses have at most 56 bits.
  const u64 space = bit(std::min(isa.xlen, 56U));
  Region region{section.require("base").number(0, space - 1)};
  region.size = section.require("size").number(64, space - region.base);
  if ((region.base | region.size) % 4 != 0) section.entry().fail("base and size must be multiples of 4");
  if (const auto access = section.find("access")) {
    const std::string letters = access->text();
    if (letters.find_first_not_of("rwx-") != std::string::npos) access->fail(R"(expected letters from "rwx")");
    region.access = 0;
    for (std::size_t i = 0; i < 3; ++i) region.access |= std::ranges::count(letters, "rwx"[i]) != 0 ? 1U << i : 0;
  }
  section.finish();
  return region;
}

std::vector<Region> read_memory(TomlSection& file, const Profile& profile) {
  const auto listed = file.find("memory");
  if (!listed) {
    constexpr u64 kDefaultSize = u64{1} << 20;
    // A region's end must be a 64-bit number.
    const u64 last = std::max(profile.reset_address, std::min(profile.isa.mask(), ~u64{8}));
    return {{profile.reset_address, std::min(kDefaultSize - 1, last - profile.reset_address) + 1}};
  }
  std::vector<Region> memory;
  for (const Entry& entry : file.short_list("memory")) {
    const Region region = read_region(TomlSection(entry), profile.isa);
    if (std::ranges::any_of(memory, [&](const Region& other) { return other.overlaps(region.base, region.size); })) {
      entry.fail("it overlaps an earlier region");
    }
    memory.push_back(region);
  }
  if (std::ranges::none_of(
          memory, [&](const Region& r) { return (r.access & kFetch) != 0 && r.contains(profile.reset_address); })) {
    listed->fail(fmt::format("no executable region holds the reset address, {:#x}", profile.reset_address));
  }
  if (std::ranges::none_of(memory, [](const Region& r) { return (r.access & (kRead | kWrite)) == (kRead | kWrite); })) {
    listed->fail("no region can be both read and written");
  }
  return memory;
}

std::vector<Region> without(const std::vector<Region>& memory, Region hole) {
  std::vector<Region> rest;
  for (const Region& region : memory) {
    const u64 below = std::clamp(align_down(hole.base, 8), region.base, region.end());
    const u128 hole_end = (u128{hole.base} + hole.size + 7) / 8 * 8;
    const u64 above = std::clamp<u128>(hole_end, region.base, region.end());
    if (below != region.base) rest.push_back({region.base, below - region.base, region.access});
    if (above != region.end()) rest.push_back({above, region.end() - above, region.access});
  }
  return rest;
}

std::vector<std::string> kind_names() {
  std::vector<std::string> names;
  for (std::size_t kind = 0; kind < kKindCount; ++kind) names.emplace_back(kind_name(kind));
  return names;
}

// A ban names a class, a scenario, a knob or an instruction.
void read_ban(const Entry& entry, const Profile& profile, Constraints& constraints) {
  const std::string name = lower_case(entry.text());
  std::vector<std::string> known = kind_names();
  for (const KnobInfo& knob : kKnobs) known.emplace_back(knob.name);
  for (const Op& op : profile.set().ops()) known.push_back(op.name);
  const std::size_t index = std::ranges::find(known, name) - known.begin();
  if (index < kKindCount) {
    constraints.weights.at(index) = 0;
  } else if (index < kKindCount + kKnobCount) {
    constraints.banned_knobs.add(static_cast<Knob>(index - kKindCount));
  } else if (index == known.size()) {
    entry.fail(
        fmt::format("`{}` is no class, scenario, knob or instruction of this core{}", name, suggestion(name, known)));
  } else if (std::ranges::count(Basics::required(), name) != 0) {
    entry.fail(fmt::format("`{}` cannot be banned, as set-up and handler code needs it", name));
  } else {
    constraints.banned_ops.push_back(name);
  }
}

u32 read_reserved_registers(TomlSection& section, const Isa& isa) {
  u32 reserved = 0;
  for (const Entry& entry : section.list("reserved_registers")) {
    const auto reg = parse_register(lower_case(entry.text()));
    if (!reg || *reg == 0 || *reg >= isa.registers())
      entry.fail(fmt::format("`{}` is no writable register", entry.text()));
    reserved |= 1U << *reg;
    if (static_cast<int>(isa.registers()) - 1 - std::popcount(reserved) < kFewestRegisters) {
      entry.fail(fmt::format("programs need at least {} registers", kFewestRegisters));
    }
  }
  return reserved;
}

std::vector<u8> assemble_all(const InstructionSet& set, std::string_view text) {
  std::vector<u8> code;
  for (const std::string_view line : split(text, "\r\n")) {
    for (const u32 bits : assemble(set, line)) {
      for (unsigned byte = 0; byte < instruction_size(bits); ++byte) code.push_back(bits >> (8 * byte));
    }
  }
  return code;
}

}  // namespace

Constraints read_constraints(TomlSection& file, const Profile& profile) {
  Constraints constraints;
  constraints.memory = read_memory(file, profile);
  for (const Device& device : profile.devices) constraints.memory = without(constraints.memory, device.region);
  if (constraints.memory.empty()) file.require("device").fail("the devices leave no memory for programs");
  TomlSection section = file.table("generator");
  TomlSection weights = section.table("weights");
  for (std::size_t kind = 0; kind < kKindCount; ++kind) {
    if (const auto weight = weights.find(kind_name(kind)))
      constraints.weights.at(kind) = static_cast<float>(weight->real(0, 1e6));
  }
  weights.finish();
  for (const Entry& entry : section.list("ban")) read_ban(entry, profile, constraints);
  for (const auto& [name, waiver] : file.table("waiver").entries()) {
    for (const Entry& entry : waiver.node().is_table() ? TomlSection(waiver).list("ban") : std::vector<Entry>{})
      read_ban(entry, profile, constraints);
  }
  constraints.reserved_registers = read_reserved_registers(section, profile.isa);
  if (const auto startup = section.find("startup")) {
    constraints.startup =
        startup->with_place([&](const std::string& text) { return assemble_all(profile.set(), text); });
  }
  section.read("self_checking", constraints.self_checking);
  section.finish();
  return constraints;
}

}  // namespace rvscout
