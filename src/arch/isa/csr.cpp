#include "arch/isa/csr.hpp"

#include <fmt/core.h>

#include <array>
#include <map>

#include "base/text.hpp"

namespace rvscout {
namespace csr {
namespace {

const std::map<u16, std::string>& names() {
  static const auto table = [] {
    std::map<u16, std::string> all{{mstatus, "mstatus"},
                                   {misa, "misa"},
                                   {mie, "mie"},
                                   {mtvec, "mtvec"},
                                   {menvcfg, "menvcfg"},
                                   {mcounteren, "mcounteren"},
                                   {mstatush, "mstatush"},
                                   {menvcfgh, "menvcfgh"},
                                   {mcountinhibit, "mcountinhibit"},
                                   {mscratch, "mscratch"},
                                   {mepc, "mepc"},
                                   {mcause, "mcause"},
                                   {mtval, "mtval"},
                                   {mip, "mip"},
                                   {mvendorid, "mvendorid"},
                                   {marchid, "marchid"},
                                   {mimpid, "mimpid"},
                                   {mhartid, "mhartid"},
                                   {mconfigptr, "mconfigptr"},
                                   {tselect, "tselect"},
                                   {tdata1, "tdata1"},
                                   {tdata2, "tdata2"},
                                   {dcsr, "dcsr"},
                                   {dpc, "dpc"},
                                   {dscratch0, "dscratch0"},
                                   {dscratch1, "dscratch1"}};
    for (u16 n = 0; n < 32; ++n) {
      const std::string base = n < 3 ? std::array{"cycle", "time", "instret"}.at(n) : fmt::format("hpmcounter{}", n);
      all[cycle + n] = base;
      all[cycle + kHighHalf + n] = base + "h";
      if (n == 1) continue;
      all[mcycle + n] = "m" + base;
      all[mcycle + kHighHalf + n] = "m" + base + "h";
      if (n >= 3) all[mcountinhibit + n] = fmt::format("mhpmevent{}", n);
    }
    for (u16 n = 0; n < 16; ++n) all[pmpcfg0 + n] = fmt::format("pmpcfg{}", n);
    for (u16 n = 0; n < 64; ++n) all[pmpaddr0 + n] = fmt::format("pmpaddr{}", n);
    return all;
  }();
  return table;
}

}  // namespace

std::string name(u16 number) {
  const auto found = names().find(number);
  return found != names().end() ? found->second : fmt::format("{:#x}", number);
}

std::optional<u16> parse(std::string_view text) {
  const std::string lower = lower_case(text);
  for (const auto& [number, known] : names()) {
    if (known == lower) return number;
  }
  const auto number = parse_integer(lower);
  if (number && *number >= 0 && *number < kCount) return static_cast<u16>(*number);
  return std::nullopt;
}

}  // namespace csr

std::string_view cause_name(Cause cause) {
  static constexpr auto kNames = std::to_array<std::string_view>(
      {"fetch_misaligned", "fetch_fault", "illegal_instruction", "breakpoint", "load_misaligned", "load_fault",
       "store_misaligned", "store_fault", "user_ecall", "", "", "machine_ecall"});
  return kNames.at(index_of(cause));
}

std::string interrupt_name(unsigned line) {
  switch (line) {
    case kHaltLine: return "halt";
    case kNmiLine: return "nmi";
    case kSoftwareInterrupt: return "software";
    case kTimerInterrupt: return "timer";
    case kExternalInterrupt: return "external";
    default: return fmt::format("local{}", line);
  }
}

}  // namespace rvscout
