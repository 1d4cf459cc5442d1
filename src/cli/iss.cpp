// `iss`: the reference model alone.
#include <fmt/core.h>

#include "base/error.hpp"
#include "check/describe.hpp"
#include "check/ending.hpp"
#include "options.hpp"
#include "program/elf.hpp"
#include "target/target.hpp"

namespace rvscout {
namespace {

struct IssArguments {
  std::string program;
  std::string target;
  std::string isa;  // in place of the target
  bool trace = false;
  u64 instruction_limit = 1'000'000'000;
};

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

}  // namespace

void add_iss(CLI::App& app, int& status) {
  const auto arguments = std::make_shared<IssArguments>();
  app.add_option("program", arguments->program, "An ELF file")->required();
  CLI::Option* target = app.add_option("--target", arguments->target, "Behave as this target does");
  app.add_option("--isa", arguments->isa, "The default is every extension that rvscout has")->excludes(target);
  app.add_flag("--trace", arguments->trace, "Print each instruction and what it did");
  add_number(app, "--max-instructions", arguments->instruction_limit, "A longer program has hung", whole_number(1))
      ->capture_default_str();
  app.callback([arguments, &status] { status = iss_command(*arguments); });
}

}  // namespace rvscout
