// Runs a few instructions on a core that nothing is known of yet, and sees what they did through
// the stores that follow them. It needs only the clock, the reset and the buses.
#pragma once

#include "sim/verilator/testbench.hpp"

namespace rvscout {

class Prober {
 public:
  struct Result {
    u64 a0 = 0;
    u64 a1 = 0;
    std::optional<u64> cause;  // if something trapped
    u64 tval = 0;
  };

  // The model must outlive the prober.
  Prober(Target target, Model& model);

  // These may be changed between probes.
  Target target;
  unsigned xlen = 32;
  bool handles_traps = false;  // probes set mtvec first
  std::vector<Region> bus_errors;

  // Where the core first goes after reset, if anywhere.
  std::optional<u64> first_fetch();

  // `code` is assembly with semicolons between its instructions. It may use a0 to a2 and t0; s1
  // points at 64 spare bytes. Nothing if the core never gets past it.
  std::optional<Result> run(std::string_view code);
  // a0 afterwards, unless the code traps or never ends.
  std::optional<u64> value(std::string_view code);

  // Whether any of a few instructions of the extension does what the specification says.
  bool has(const Extension& extension);

  [[nodiscard]] u64 spare_address() const { return base() + kSpare; }

 private:
  static constexpr u64 kHandler = 0x400;
  static constexpr u64 kResults = 0x600;
  static constexpr u64 kSpare = 0x700;

  [[nodiscard]] u64 base() const { return align_down(target.profile.reset_address, 0x100); }
  const Profile& reference();
  Program assemble_probe(std::string_view code);
  BusActivity watch(const Program& program);

  Model& model_;
  std::optional<Profile> reference_;
};

}  // namespace rvscout
