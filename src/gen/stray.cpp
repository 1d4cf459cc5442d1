#include "gen/stray.hpp"

#include "base/error.hpp"

namespace rvscout {
namespace {

// Programs count on the trap and PMP registers, and a target can describe ones that fall short.
std::string fault_of_target(const Binding& b) {
  if (!b.profile.machine_mode) return "";
  if (b.startup_locks_pmp) return "its start-up code locks an entry of the PMP, which programs need";
  const auto cannot_hold = [&](u16 number, u64 value) {
    const CsrSpec& spec = *b.profile.find_csr(number);
    return ((value ^ spec.reset) & ~spec.writable & ~u64{3}) != 0;
  };
  if (cannot_hold(csr::mepc, b.emitter.cursor())) {
    return fmt::format("`csr.mepc` cannot hold {:#x}, which is in its memory", b.emitter.cursor());
  }
  if (cannot_hold(csr::mtvec, b.layout.handler.base)) {
    return fmt::format("`csr.mtvec` cannot hold {:#x}, which is in its memory", b.layout.handler.base);
  }
  const Profile standard(static_cast<const CoreOptions&>(b.profile));
  for (const CsrSpec& usual : standard.csrs()) {
    const u64 needed = usual.number == csr::mstatus   ? usual.writable & mstatus::kMpp
                       : usual.number == csr::mcause  ? usual.writable & ~u64{0x10}
                       : csr::is_pmpcfg(usual.number) ? usual.writable
                                                      : 0;
    const CsrSpec* spec = b.profile.find_csr(usual.number);
    if (const u64 lacking = needed & ~(spec != nullptr ? spec->writable : 0)) {
      return fmt::format("`csr.{}` must let programs write the bits {:#x}", csr::name(usual.number), lacking);
    }
  }
  return "";
}

}  // namespace

void explain_stray(const Binding& b, std::string_view what) {
  if (const std::string fault = fault_of_target(b); !fault.empty()) {
    throw InputError("programs cannot run on the core as its target describes it: {}. One went astray: {}", fault,
                     what);
  }
  throw ToolError(
      "a generated program went astray on the reference model: {}. This says nothing of the core. It is a bug in "
      "rvscout{}. Please report it, with the target file and the command.",
      what, b.constraints.startup.empty() ? "" : ", unless the start-up code writes over the program");
}

}  // namespace rvscout
