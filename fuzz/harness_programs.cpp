// Target files, and programs.
#include "arch/isa/assembly.hpp"
#include "arch/program/elf.hpp"
#include "base/text.hpp"
#include "check/checker/describe.hpp"
#include "check/trace/record.hpp"
#include "check/trace/run_alone.hpp"
#include "gen/generator.hpp"
#include "harness.hpp"
#include "sim/external/portable.hpp"
#include "sim/external/wiring.hpp"

namespace rvscout::fuzz {

void feed_target(std::string_view input, const fs::path& dir) {
  const Target target = parse_target(input, dir / "target.toml");
  attempt([&] {
    const TopPorts top(target, input);
    CoreInstance core(target, top);
    environment_tasks(target, core);
    wiring_of(target.ports, core);
  });
  Generator generator(target.profile, target.constraints);
  for (u64 seed = 1; seed <= 4; ++seed) {
    const Program& program = generator.generate(Rng(seed + input.size()), 100);
    to_stimulus(target, program, 0);
    run_alone(target.profile, program, program.schedule.steps);
  }
}

// An ISA string, and then lines of assembly.
void feed_assembly(std::string_view input, const fs::path& /*dir*/) {
  const auto parts = parts_of(input, 2);
  const Isa isa = Isa::parse(parts[0]);
  require(Isa::parse(isa.name()).name() == isa.name(), "an ISA's name reads back");
  const InstructionSet& set = widest_set(isa.xlen);
  for (const std::string_view line : split(parts[1], "\n")) {
    for (const u32 bits : assemble(set, line)) {
      const std::string text = disassemble(set, bits);
      require(!reassembles(set, bits) || assemble(set, text) == std::vector{bits}, text + " assembles to itself");
    }
  }
}

void feed_elf(std::string_view input, const fs::path& /*dir*/) {
  static const Target demo = load_target("demo");
  static std::map<unsigned, Profile> profiles;
  const Program program = parse_elf(std::string(input), "program.elf");
  CoreOptions options;
  options.isa = widest_set(program.xlen).isa();
  options.machine_mode = options.user_mode = true;
  options.pmp_entries = 16;
  Profile& profile = profiles.try_emplace(program.xlen, options).first->second;
  profile.reset_address = program.entry;
  describe(profile.set(), run_alone(profile, program, 300).last);
  to_stimulus(demo, program, 0);
}

void feed_schedule(std::string_view input, const fs::path& /*dir*/) {
  const std::string text = to_text(parse_schedule(input, "schedule"));
  require(to_text(parse_schedule(text, "copy")) == text, "a schedule reads back");
}

}  // namespace rvscout::fuzz
