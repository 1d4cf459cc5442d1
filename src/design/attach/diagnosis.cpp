#include "design/attach/diagnosis.hpp"

#include <fmt/format.h>

#include "base/error.hpp"
#include "design/attach/prober.hpp"

namespace rvscout {
namespace {

constexpr std::string_view kPlainCode = "li a1, 0x5a; sw a1, 0(s1); lw a0, 0(s1)";

bool runs_plain_code(Prober& prober) { return prober.value(kPlainCode) == 0x5a; }

// Whether the core works once it is known where it starts.
bool works_from_first_fetch(Prober prober) {
  const auto address = prober.first_fetch();
  prober.target.profile.reset_address = address.value_or(0);
  return address && runs_plain_code(prober);
}

[[noreturn]] void explain_dead_core(Prober& prober, const Model& model) {
  const Ports ports = prober.target.ports;
  const u64 expected = prober.target.profile.reset_address;
  const auto address = prober.first_fetch();
  if (address != expected && works_from_first_fetch(prober)) {
    throw InputError("`core.reset_address` is {:#x}, but the core starts at {:#x}", expected, *address);
  }
  prober.target.ports.reset.inverted = !ports.reset.inverted;
  if (works_from_first_fetch(prober)) {
    throw InputError("{}: `ports.reset` has the wrong polarity: write \"{}{}\"", ports.reset.place,
                     ports.reset.inverted ? "" : "!", ports.reset.port);
  }
  prober.target.ports = ports;
  prober.target.ports.random_start = false;
  if (works_from_first_fetch(prober)) {
    throw InputError(
        "the core runs only if its state starts at zero. Look for a signal that is neither reset nor driven, or for "
        "an array that two blocks write, which Verilator gets wrong. To start at zero, set `ports.random_start` to "
        "false.");
  }
  prober.target.ports = ports;
  for (BusSpec& bus : prober.target.ports.buses) bus.word_address = !bus.word_address;
  if (works_from_first_fetch(prober)) throw InputError("`bus.word_address` should be {}", !ports.buses[0].word_address);
  if (!address) {
    throw InputError(
        "the core never fetches. Check `ports.clock` and the fetch [[bus]], and whether `ports.tie` should "
        "enable it. These inputs are held at zero: {}",
        fmt::join(model.idle_inputs(), ", "));
  }
  prober.target.ports = ports;
  throw InputError(
      "the core fetches from {:#x}, but {}. Check that each signal of each [[bus]] names the right port.", *address,
      prober.run(kPlainCode) ? "a load does not give what was stored" : "its first stores never reach the bus");
}

}  // namespace

void diagnose(const Target& target, Model& model) {
  Prober prober(target, model);
  const Isa& isa = target.profile.isa;
  if (!runs_plain_code(prober)) explain_dead_core(prober, model);
  const unsigned xlen = prober.value("li a0, 1; slli a0, a0, 31; slli a0, a0, 1; sltu a0, zero, a0") == 1 ? 64 : 32;
  if (xlen != isa.xlen) throw InputError("`core.isa` is {}, but the core is RV{}", isa.name(), xlen);
  prober.xlen = xlen;
  if (!isa.embedded && prober.value("li x21, 5; li t0, 0; mv a0, x21") != 5 &&
      prober.value("li x26, 6; li a0, 0; mv a0, x26") != 6) {
    throw InputError("`core.isa` is {}, but the core has only 16 registers: write rv{}e", isa.name(), xlen);
  }
  for (const Extension& extension : all_extensions()) {
    if (isa.has(extension.id) && !extension.samples.empty() && !prober.has(extension)) {
      throw InputError("`core.isa` is {}, but the core runs none of the {} instructions that were tried", isa.name(),
                       extension.name);
    }
  }
  prober.handles_traps = true;
  const auto trapped = prober.run("ecall");
  if (target.profile.machine_mode && !(trapped && trapped->cause) &&
      target.profile.find_csr(csr::mtvec)->writable != 0) {
    throw InputError(
        "the core does not go to `mtvec` on an ecall. If it has no traps, set `core.machine_mode` to false.");
  }
}

}  // namespace rvscout
