// `gen`: programs as files.
#include <fmt/format.h>

#include "base/parallel.hpp"
#include "commands.hpp"

namespace rvscout {
namespace {

void generate(const Profile& profile, const Constraints& constraints, const GenArguments& arguments) {
  OutputFolder out(arguments.out);
  ProgramFolder folder(out, arguments.overwrite);
  folder.clear();
  std::atomic<u64> next = 0;
  on_threads(std::min<u64>(arguments.jobs, arguments.count), [&] {
    Generator generator(profile, constraints);
    for (u64 index = next++; index < arguments.count; index = next++) {
      const Program& program = generator.generate(Rng::stream(arguments.seed, index), arguments.length);
      for (const FileFormat format : arguments.formats) folder.write(index, program, profile.set(), format);
    }
  });
  fmt::print("Wrote {} program{} for {} to {}\n", arguments.count, arguments.count == 1 ? "" : "s", profile.isa.name(),
             arguments.out);
  if (!profile.isa.untested.empty()) fmt::print("They leave out: {}\n", fmt::join(profile.isa.untested, ", "));
}

}  // namespace

int gen_command(const GenArguments& arguments) {
  if (arguments.isa.empty()) {
    const Target target = load_target(arguments.target);
    generate(target.profile, target.constraints, arguments);
  } else {
    generate(Profile::portable(Isa::parse(arguments.isa)), portable_constraints(arguments.length), arguments);
  }
  return kClean;
}

}  // namespace rvscout
