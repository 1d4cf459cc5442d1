#include <fnmatch.h>

#include <algorithm>

#include "arch/extensions/table.hpp"
#include "design/target/read.hpp"

namespace rvscout {
namespace {

Encoding read_encoding(const Entry& entry) {
  const auto encoding = Encoding::parse(entry.text());
  if (!encoding) entry.fail("expected 16 or 32 bits, the highest first, with a dot for each bit that varies");
  return *encoding;
}

// The dots of the encoding say which operands it has.
Op read_custom_op(TomlSection section, const InstructionSet& standard) {
  using namespace formats;
  const Entry pattern = section.require("encoding");
  Op op;
  static_cast<Encoding&>(op) = read_encoding(pattern);
  op.name = section.require("name").text();
  op.cls = Class::custom;
  static_cast<Meaning&>(op) = table::kCustom;
  section.finish();
  if (standard.find(op.name) != nullptr)
    section.entry().fail(fmt::format("there is an instruction `{}` already", op.name));
  constexpr Format kDestination{" d", kRdField};
  constexpr Format kSources{" s, t", {}, kRs1Field, kRs2Field};
  constexpr Format kSource{" s", {}, kRs1Field};
  for (const Format& format : {kR, kI, kUnary, kU, kDestination, kSources, kSource, kNone}) {
    const u32 free = format.rd.insert(31) | format.rs1.insert(31) | format.rs2.insert(31) | format.imm.insert(-1);
    if (op.size != 4 || instruction_size(op.match) != 4 || free != ~op.mask) continue;
    static_cast<Format&>(op) = format;
    for (const Op& other : standard.ops()) {
      if (((other.match ^ op.match) & other.mask & op.mask) == 0) pattern.fail("it overlaps " + other.name);
    }
    return op;
  }
  pattern.fail("expected 32 bits whose dots are whole fields: rd, rs1, and rs2 or an immediate");
}

std::vector<u8> read_priorities(TomlSection& core, const Ports& ports) {
  std::vector<u8> lines;
  const auto add = [&](u8 line) {
    if (!has_bit(kUnmaskableLines, line) && ports.interrupts.contains(line) && std::ranges::count(lines, line) == 0)
      lines.push_back(line);
  };
  for (const Entry& entry : core.list("interrupt_priority")) add(parse_interrupt(entry.text(), entry));
  for (u8 line = 31; line >= 16; --line) add(line);
  for (const u8 line : {kExternalInterrupt, kSoftwareInterrupt, kTimerInterrupt}) add(line);
  return lines;
}

u8 read_bus_errors(TomlSection& core, const Ports& ports) {
  constexpr auto kNames = std::to_array<std::string_view>({"read", "write", "fetch"});
  u8 wired = 0;
  for (const BusSpec& bus : ports.buses) {
    constexpr std::array<u8, 3> kCarried{kAnyAccess, kFetch, kRead | kWrite};
    const auto has = [&](std::string_view name) { return bus.wires.contains(name); };
    // A shared bus that does not mark its fetches cannot fail them apart from loads.
    const u8 reads = bus.carries != Carries::both || has("fetch") ? kRead | kFetch : 0;
    const u8 kinds = (has("error") || has("rresp") ? reads : 0) | (has("error") || has("bresp") ? kWrite : 0);
    wired |= kinds & kCarried.at(index_of(bus.carries));
  }
  const auto listed = core.find("bus_errors");
  if (!listed) return wired;
  u8 kinds = 0;
  for (const Entry& entry : listed->list()) kinds |= 1U << entry.choice(kNames);
  if ((kinds & ~wired) != 0) listed->fail("the bus that carries these has no `error` signal");
  return kinds;
}

void read_debug(TomlSection& core, const Ports& ports, CoreOptions& options) {
  // These two mean nothing without their lines, which a target may have dropped from the one that it extends.
  for (const char* key : {"nmi_cause", "debug"}) std::ignore = core.find(key);
  if (ports.interrupts.contains(kNmiLine)) options.nmi_cause = core.require("nmi_cause").number(16, 31);
  if (!ports.interrupts.contains(kHaltLine)) return;
  TomlSection debug(core.require("debug"));
  options.debug = {debug.require("halt_address").number(0, options.isa.mask())};
  options.debug->exception_address = options.debug->halt_address;
  debug.read("exception_address", options.debug->exception_address, 0, options.isa.mask());
  debug.read("trigger", options.debug->trigger);
  debug.finish();
  options.isa.extensions.add(Ext::sdext);
}

CoreOptions read_options(TomlSection& core, const Ports& ports) {
  constexpr auto kMisalignedNames =
      std::to_array<std::string_view>({"unknown", "trap", "whole", "split", "split-both"});
  CoreOptions options;
  options.isa = core.require("isa").with_place(Isa::parse);
  options.machine_mode = options.isa.has(Ext::zicsr);
  core.read("reset_address", options.reset_address, 0, options.isa.mask());
  core.read("machine_mode", options.machine_mode);
  core.read("user_mode", options.user_mode);
  core.read("illegal_traps", options.illegal_traps);
  core.read("reserved_traps", options.reserved_traps);
  core.read("misaligned_jumps_trap", options.misaligned_jumps_trap);
  core.read("misaligned", options.misaligned, kMisalignedNames);
  core.read("wfi", options.wfi);
  read_debug(core, ports, options);
  core.read("pmp_entries", options.pmp_entries, 0, 64);
  core.read("pmp_clears_write_only", options.pmp_clears_write_only);
  core.read("interrupt_bound", options.interrupt_bound, 1, 1'000'000);
  core.read("hpm_counters", options.hpm_counters, 0, 29);
  if (const auto entry = core.find("pmp_grain")) options.pmp_grain = entry->power_of_two(4, 65536);
  if (const auto entry = core.find("error_granule")) options.error_granule = entry->power_of_two(4, 4096);
  for (const Entry& entry : core.list("avoid")) options.avoided.push_back(read_encoding(entry));
  TomlSection mtval = core.table("mtval");
  mtval.read("illegal", options.mtval.illegal);
  mtval.read("breakpoint", options.mtval.breakpoint);
  mtval.read("misaligned", options.mtval.misaligned);
  mtval.read("fault", options.mtval.fault);
  mtval.finish();
  options.interrupts = read_priorities(core, ports);
  const u8 bus_errors = read_bus_errors(core, ports);
  options.bus_errors = options.machine_mode ? bus_errors : 0;

  if (options.reset_address % options.isa.alignment() != 0) core.require("reset_address").fail("it is misaligned");
  if (options.machine_mode && !options.isa.has(Ext::zicsr)) core.require("isa").fail("machine mode needs zicsr");
  const bool needs_traps =
      options.user_mode || options.pmp_entries != 0 || !options.interrupts.empty() || options.debug;
  if (!options.machine_mode && needs_traps) {
    core.entry().fail("user mode, debug mode, PMP and interrupts need machine mode, and so zicsr in `isa`");
  }
  return options;
}

// The standard CSRs that a name or a pattern such as "mhpmevent*" means, or the one with that number.
std::vector<u16> csrs_named(const std::string& pattern, const Profile& profile, const Entry& entry) {
  if (const auto number = csr::parse(lower_case(pattern))) return {*number};
  std::vector<u16> numbers;
  std::vector<std::string> names;
  for (const CsrSpec& spec : profile.csrs()) {
    names.push_back(csr::name(spec.number));
    if (fnmatch(pattern.c_str(), names.back().c_str(), 0) == 0) numbers.push_back(spec.number);
  }
  if (numbers.empty()) entry.fail(fmt::format("`{}` names no CSR{}", pattern, suggestion(pattern, names)));
  return numbers;
}

CsrSpec read_csr(TomlSection section, u16 number, const Profile& profile) {
  constexpr auto kUseNames = std::to_array<std::string_view>({"none", "read", "write"});
  const u64 all = profile.isa.mask();
  const CsrSpec* standard = profile.find_csr(number);
  CsrSpec spec = standard != nullptr ? *standard : CsrSpec{number, 0, 0, all, false, CsrUse::read};
  if (const auto writable = section.find("writable")) {
    spec.writable = writable->number(0, all);
    spec.unknown = spec.writable;
    spec.use = CsrUse::write;
  }
  if (const auto reset = section.find("reset")) {
    spec.reset = reset->number(0, all);
    spec.unknown = 0;
  }
  section.read("unknown", spec.unknown, 0, all);
  section.read("from_core", spec.from_core);
  section.read("use", spec.use, kUseNames);
  section.finish();
  return spec;
}

}  // namespace

Profile read_profile(TomlSection& file, const Ports& ports) {
  TomlSection core(file.require("core"));
  CoreOptions options = read_options(core, ports);
  for (const Entry& entry : file.short_list("custom")) {
    options.custom_ops.push_back(read_custom_op(TomlSection(entry), InstructionSet(options.isa, options.custom_ops)));
  }
  for (const Entry& entry : file.short_list("device")) {
    TomlSection section(entry);
    const u64 base = section.require("base").number();
    const u64 size = section.require("size").number(1, base == 0 ? ~u64{0} : -base);
    Device& device = options.devices.emplace_back(Device{{base, size}});
    section.read("value", device.value, 0, 0xffffffff);
    section.finish();
  }
  Profile profile(options);
  for (const auto& [name, entry] : file.table("csr").entries()) {
    if (entry.is_dropped()) continue;
    for (const u16 number : csrs_named(name, profile, entry))
      profile.put_csr(read_csr(TomlSection(entry), number, profile));
  }
  for (const Entry& entry : core.list("absent_csrs")) {
    for (const u16 number : csrs_named(entry.text(), profile, entry)) {
      const bool needed =
          number == csr::mtvec || number == csr::mepc || number == csr::mcause || number == csr::mstatus;
      if (needed && profile.machine_mode)
        entry.fail("traps need this CSR; for a core without them, set machine_mode = false");
      profile.remove_csr(number);
    }
  }
  core.finish();
  profile.waivers = read_waivers(file, profile.set());
  return profile;
}

}  // namespace rvscout
