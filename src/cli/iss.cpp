// `iss`: the reference model alone.
#include <fmt/core.h>

#include "base/error.hpp"
#include "check/describe.hpp"
#include "check/ending.hpp"
#include "commands.hpp"
#include "program/elf.hpp"

namespace rvscout {
namespace {

Profile choose_profile(const IssArguments& arguments, const Program& program) {
  if (!arguments.target.empty()) return load_target(arguments.target).profile;
  const std::string everything =
      fmt::format("rv{}imac_zicntr_zicond_zicsr_zifencei_zihpm_zcb_zba_zbb_zbc_zbs", program.xlen);
  CoreOptions options;
  options.isa = Isa::parse(arguments.isa.empty() ? everything : arguments.isa);
  options.machine_mode = options.user_mode = options.isa.has(Ext::zicsr);
  options.pmp_entries = options.machine_mode ? 16 : 0;
  options.misaligned = Misaligned::whole;
  return Profile(options);
}

}  // namespace

int iss_command(const IssArguments& arguments) {
  const Program program = read_elf(arguments.program);
  Profile profile = choose_profile(arguments, program);
  if (program.xlen != profile.isa.xlen) {
    throw InputError("{}: it is for RV{}, but the ISA is {}", arguments.program, program.xlen, profile.isa.name());
  }
  profile.reset_address = program.entry;
  Memory memory;
  program.load_into(memory);
  Hart hart(profile, memory);
  hart.reset(program.schedule.errors);
  for (u64 count = 1; count <= arguments.instruction_limit; ++count) {
    const Step& step = hart.step();
    if (arguments.trace) fmt::print("{}\n", describe(profile.set(), step));
    if (const std::optional<u64> code = exit_code(program, hart)) {
      fmt::print("{} after {} instructions\n", *code == 0 ? "Passed" : fmt::format("Failed with code {}", *code),
                 count);
      return *code == 0 ? kClean : kFindings;
    }
    if (is_dead_end(profile, step)) {
      fmt::print("Stuck after {} instructions, at\n{}\n", count, describe(profile.set(), step));
      return kFindings;
    }
  }
  fmt::print("Did not end in {} instructions\n", arguments.instruction_limit);
  return kFindings;
}

}  // namespace rvscout
