// `gen`: programs as files.
#include <fmt/format.h>

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "commands.hpp"

namespace rvscout {
namespace {

constexpr std::string_view kStem = "program_";

void prepare_folder(const GenArguments& arguments) {
  std::error_code error;
  fs::create_directories(arguments.out, error);
  if (error) throw InputError("{}: cannot make the folder: {}", arguments.out, error.message());
  for (const fs::directory_entry& entry : fs::directory_iterator(arguments.out)) {
    if (arguments.overwrite || !entry.path().filename().string().starts_with(kStem)) continue;
    throw InputError("{} exists already: choose another --out, or pass --overwrite", entry.path().string());
  }
}

void generate(const Profile& profile, const Constraints& constraints, const GenArguments& arguments) {
  prepare_folder(arguments);
  std::atomic<u64> next = 0;
  on_threads(std::min<u64>(arguments.jobs, arguments.count), [&] {
    Generator generator(profile, constraints);
    for (u64 index = next++; index < arguments.count; index = next++) {
      const Program& program = generator.generate(Rng::stream(arguments.seed, index), arguments.length);
      for (const FileFormat format : arguments.formats) {
        write_program(program, profile.set(), format, fs::path(arguments.out) / fmt::format("{}{:05}", kStem, index));
      }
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
