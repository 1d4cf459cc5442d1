#include "design/attach/survey.hpp"

#include <fmt/format.h>

#include <map>

namespace rvscout {
namespace {

class Surveyor {
 public:
  Surveyor(Prober& prober, const std::vector<Wire>& lines) : prober_(prober), lines_(lines) {}

  std::optional<Survey> survey(const std::optional<Isa>& declared) {
    const auto start = prober_.first_fetch();
    prober_.target.profile.reset_address = start.value_or(0);
    if (!start || prober_.value("li a0, 7") != 7) return std::nullopt;
    core("reset_address = {:#x}", *start);
    if (prober_.value("li a0, 1; slli a0, a0, 31; slli a0, a0, 1; sltu a0, zero, a0") == 1) prober_.xlen = 64;
    prober_.handles_traps = true;
    const auto ecall = prober_.run("ecall");
    prober_.handles_traps = options_.machine_mode = ecall && ecall->cause;
    find_isa(declared);
    find_misaligned();
    if (options_.machine_mode) {
      if (ecall->tval != 0) suspect("ecall leaves {:#x} in mtval, where the specification asks for zero", ecall->tval);
      find_traps();
      find_optional_parts();
      find_interrupts();
      find_csrs();
      find_bus_errors();
    } else if (options_.isa.has(Ext::zicsr)) {
      core("machine_mode = false");
    }
    return found_;
  }

 private:
  template <class... Args>
  void core(fmt::format_string<Args...> text, Args&&... args) {
    found_.core.push_back(fmt::format(text, std::forward<Args>(args)...));
  }
  template <class... Args>
  void suspect(fmt::format_string<Args...> text, Args&&... args) {
    found_.suspects.push_back(fmt::format(text, std::forward<Args>(args)...));
  }
  bool traps(std::string_view code, Cause cause) {
    const auto result = prober_.run(code);
    return result && result->cause == index_of(cause);
  }
  std::optional<u64> read(u16 number) { return prober_.value(fmt::format("csrr a0, {}", number)); }
  // What the CSR reads after a write of ones, and then after a write of zeros.
  Prober::Result extremes(u16 number, i64 ones = -1) {
    const auto result =
        prober_.run(fmt::format("li t0, {0}; csrw {1}, t0; csrr a0, {1}; csrw {1}, zero; csrr a1, {1}", ones, number));
    return result && !result->cause ? *result : Prober::Result{};
  }
  u64 writable(u16 number) {
    const Prober::Result result = extremes(number);
    return result.a0 & ~result.a1;
  }

  void find_isa(const std::optional<Isa>& declared) {
    std::string name =
        fmt::format("rv{}{}", prober_.xlen, prober_.value("li x21, 5; li t0, 0; mv a0, x21") == 5 ? 'i' : 'e');
    for (const Extension& extension : all_extensions()) {
      if (extension.samples.empty()) continue;
      const bool present = prober_.has(extension);
      if (present) name += fmt::format("_{}", extension.name);
      if (declared && declared->has(extension.id) != present) {
        suspect("the declared ISA {} {}, but its instructions {}", present ? "lacks" : "has", extension.name,
                present ? "run" : "do not run");
      }
    }
    if (options_.machine_mode) name += "_zicsr";
    const auto counts = [&](std::string_view counter) {
      const u64 gain = prober_
                           .value(fmt::format("{0}csrr a1, {1}; nop; csrr a0, {1}; sub a0, a0, a1",
                                              inhibits_ ? "csrw mcountinhibit, zero;" : "", counter))
                           .value_or(0);
      return gain != 0 && gain < 1000;
    };
    inhibits_ = options_.machine_mode && read(csr::mcountinhibit);
    if (counts("cycle") && counts("instret")) name += "_zicntr";
    if (options_.machine_mode && traps("csrr a0, 0xc20", Cause::illegal_instruction) && read(csr::cycle + 3))
      name += "_zihpm";
    options_.isa = declared ? *declared : Isa::parse(name);
    found_.isa = options_.isa.name();
    for (const std::string& each : options_.isa.untested) found_.isa += "_" + each;
  }

  void find_misaligned() {
    const std::string code = "li a1, 0x11223344; sw a1, 0(s1); sw zero, 4(s1); lw a0, 1(s1)";
    if (traps(code, Cause::load_misaligned)) {
      core("misaligned = \"trap\"");
    } else if (prober_.value(code) == 0x112233) {
      splits_ = true;
    }
    if (splits_ && !options_.machine_mode) core("misaligned = \"split\"");
  }

  // `mtval` holds the right value or zero.
  void find_mtval(std::string_view key, std::string_view code, Cause cause) {
    const auto result = prober_.run(code);
    if (!result || result->cause != index_of(cause)) return;
    if (result->tval == 0) {
      core("mtval.{} = false", key);
    } else if (result->tval != result->a0) {
      suspect("after {}, mtval is {:#x}, where the specification asks for {:#x} or zero", cause_name(cause),
              result->tval, result->a0);
    }
  }

  void find_traps() {
    constexpr std::string_view kIllegal = "li a0, 0x7067; .word 0x7067";
    // Some cores refuse unknown instructions, but let any CSR be read.
    options_.illegal_traps = traps(kIllegal, Cause::illegal_instruction);
    if (options_.illegal_traps && read(0x2ff)) {
      suspect("reading a CSR that does not exist does not trap");
      options_.illegal_traps = false;
    }
    if (!options_.illegal_traps) core("illegal_traps = false");
    if (!traps("ebreak", Cause::breakpoint)) suspect("ebreak does not raise a breakpoint exception");
    if (options_.illegal_traps && read(csr::mhartid) && !traps("csrrw a0, mhartid, s1", Cause::illegal_instruction)) {
      suspect("writing a read-only CSR does not trap");
    }
    find_mtval("illegal", kIllegal, Cause::illegal_instruction);
    find_mtval("breakpoint", "auipc a0, 0; addi a0, a0, 8; ebreak", Cause::breakpoint);
    find_mtval("misaligned", "addi a0, s1, 1; lw a1, 0(a0)", Cause::load_misaligned);
  }

  void find_optional_parts() {
    if (!options_.illegal_traps) return;
    // Grains of up to 64 KiB.
    for (; options_.pmp_entries < 64 && has_bit(writable(csr::pmpaddr0 + options_.pmp_entries), 14);)
      ++options_.pmp_entries;
    const std::string open_pmp = options_.pmp_entries != 0 ? "li t0, -1; csrw pmpaddr0, t0; csrwi pmpcfg0, 31;" : "";
    options_.user_mode = traps(
        open_pmp + "csrw mstatus, zero; auipc t0, 0; addi t0, t0, 16; csrw mepc, t0; mret; ecall", Cause::user_ecall);
    if (options_.user_mode) core("user_mode = true");
    if (!options_.user_mode && (extremes(csr::mstatus, 0).a1 & mstatus::kMpp) != mstatus::kMpp) {
      suspect("mstatus.MPP can hold user mode, which the core lacks");
    }
    if (options_.pmp_entries != 0) {
      core("pmp_entries = {}", options_.pmp_entries);
      if (const u64 grain = u64{4} << std::countr_zero(writable(csr::pmpaddr0)); grain != 4)
        core("pmp_grain = {}", grain);
    }
    for (; options_.hpm_counters < 29 && writable(csr::mcycle + 3 + options_.hpm_counters) != 0;)
      ++options_.hpm_counters;
    if (options_.hpm_counters != 0) core("hpm_counters = {}", options_.hpm_counters);
  }

  // Holds these inputs high while the code runs.
  std::optional<Prober::Result> with_high(const std::vector<Wire>& wires, std::string_view code) {
    auto& ties = prober_.target.ports.ties;
    for (const Wire& wire : wires) ties.emplace_back(wire, 1);
    const auto result = prober_.run(code);
    ties.resize(ties.size() - wires.size());
    return result;
  }

  // An input is a line if it raises an interrupt that `mie` can mask.
  void find_interrupts() {
    constexpr std::string_view kEnable =
        "li t0, -1; csrw mie, t0; csrsi mstatus, 8; nop; nop; nop; nop; nop; nop; nop; nop";
    std::map<u8, Wire> found;
    for (const Wire& wire : extremes(csr::mie).a0 != 0 ? lines_ : std::vector<Wire>{}) {
      const auto masked = with_high({wire}, "nop");
      const auto taken = with_high({wire}, kEnable);
      const u64 line = taken && taken->cause ? *taken->cause ^ bit(prober_.xlen - 1) : 32;
      if (masked && !masked->cause && line < 32 && (line >= 16 || line % 4 == 3)) found.try_emplace(line, wire);
    }
    found_.interrupts.assign(found.begin(), found.end());
    for (const auto& each : found) options_.interrupts.push_back(each.first);
    const auto local = found.lower_bound(16);
    if (std::distance(local, found.end()) < 2) return;
    const auto both = with_high({local->second, found.rbegin()->second}, kEnable);
    if (!both || both->cause.value_or(0) % 32 != local->first) return;
    std::vector<std::string> names;
    for (auto each = local; each != found.end(); ++each) names.push_back(interrupt_name(each->first));
    core("interrupt_priority = [\"{}\"]", fmt::join(names, "\", \""));
  }

  // With no trap on illegal instructions, a CSR can be told from an absent one only by using it.
  bool exists(u16 number) {
    if (options_.illegal_traps) return read(number).has_value();
    return (number == csr::mie && !options_.interrupts.empty()) || number == csr::mstatus || number == csr::mtvec ||
           (number >= csr::mscratch && number <= csr::mtval);
  }

  void find_csrs() {
    const Profile standard(options_);
    std::vector<std::string> absent;
    bool any_counter = false;
    for (const CsrSpec& spec : standard.csrs()) {
      const std::string name = csr::name(spec.number);
      if (!exists(spec.number)) {
        absent.push_back(name);
        continue;
      }
      any_counter |= name.starts_with("mhpm");
      find_mask(spec);
    }
    if (!any_counter && std::erase_if(absent, [](const std::string& name) { return name.starts_with("mhpm"); }) != 0) {
      absent.emplace_back("mhpm*");
    }
    if (!absent.empty()) core("absent_csrs = [\"{}\"]", fmt::join(absent, "\", \""));
    const CsrSpec& misa = *standard.find_csr(csr::misa);
    const u64 letters = exists(csr::misa) ? read(csr::misa).value_or(0) : misa.reset;
    if (letters == 0) found_.csrs.emplace_back("misa.reset = 0");
    if (letters != 0 && ((letters ^ misa.reset) & ~misa.unknown) != 0)
      suspect("misa is {:#x}, but the core behaves as {:#x}", letters, misa.reset);
  }

  void find_mask(const CsrSpec& spec) {
    using namespace csr;
    const u16 number = spec.number;
    const bool free_choice =
        number == mtvec || number == mtval || number == mie || number == mcounteren || number == mcountinhibit;
    if (!free_choice && number != mepc && number != mscratch && !(is_pmpaddr(number) && spec.writable != 0)) return;
    // Modes of mtvec above 1 are reserved.
    const Prober::Result result = extremes(number, number == mtvec ? -3 : -1);
    u64 mask = result.a0 & ~result.a1;
    if (is_pmpaddr(number)) mask |= mask - 1;
    if (mask == spec.writable) return;
    if (!free_choice && !is_pmpaddr(number)) {
      return suspect("{} keeps the bits {:#x}, where the specification asks for {:#x}", name(number), mask,
                     spec.writable);
    }
    const auto literal = [](u64 value) {
      return value >> 63 != 0 ? fmt::format("\"{:#x}\"", value) : fmt::format("{:#x}", value);
    };
    found_.csrs.push_back(fmt::format(
        "{} = {{ writable = {}{} }}", name(number), literal(mask),
        result.a1 != 0 ? fmt::format(", reset = {0}, unknown = {1}", literal(result.a1), literal(mask)) : ""));
  }

  void find_bus_errors() {
    const u64 spare = prober_.spare_address();
    prober_.bus_errors = {{spare + 32, 32}};
    std::vector<std::string_view> kinds;
    if (traps("lw a0, 32(s1)", Cause::load_fault)) kinds.emplace_back("\"read\"");
    if (traps("sw a0, 32(s1); nop", Cause::store_fault)) kinds.emplace_back("\"write\"");
    if (traps("jalr ra, 32(s1)", Cause::fetch_fault)) kinds.emplace_back("\"fetch\"");
    core("bus_errors = [{}]", fmt::join(kinds, ", "));
    find_mtval("fault", "addi a0, s1, 32; lw a1, 0(a0)", Cause::load_fault);
    if (!splits_) return;
    // Does the second half of a store go ahead when the first fails?
    const auto result = prober_.run("sw zero, 64(s1); li a1, -1; sw a1, 62(s1); lw a0, 64(s1)");
    core("misaligned = \"{}\"", result && result->cause && result->a0 != 0 ? "split-both" : "split");
  }

  Prober& prober_;
  const std::vector<Wire>& lines_;
  CoreOptions options_;
  Survey found_;
  bool inhibits_ = false;
  bool splits_ = false;
};

}  // namespace

std::optional<Survey> survey_core(Prober& prober, const std::vector<Wire>& lines, const std::optional<Isa>& declared) {
  return Surveyor(prober, lines).survey(declared);
}

}  // namespace rvscout
