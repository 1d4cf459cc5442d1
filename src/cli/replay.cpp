// `replay`: one finding again.
#include <fmt/core.h>

#include "base/error.hpp"
#include "commands.hpp"
#include "run/findings/finding_folder.hpp"
#include "sim/external/program_files.hpp"
#include "sim/verilator/testbench.hpp"

namespace rvscout {

int replay_command(const ReplayArguments& arguments) {
  const fs::path dir = arguments.finding;
  const SavedFinding saved = read_finding(dir);
  const Target target = load_target(saved.target.changed_by(arguments.target));
  if (arguments.waves && target.commands) {
    throw InputError(
        "--waves is for the built-in simulator: add `--simulator built-in`, or have the commands write waves");
  }
  JobLoader loader(target);
  const Job job = (dir / kFindingProgram).string();
  // A plain replay writes nothing, and so works on a folder that is read-only.
  std::optional<OutputFolder> folder;
  if (arguments.waves || target.commands) folder.emplace(dir);
  const fs::path workplace = folder && target.commands ? folder->vacant(dir / "simulator") : fs::path();
  const Outcome outcome = [&] {
    const auto simulator =
        Simulator::make(target, {.folder = folder ? &*folder : nullptr, .dir = workplace, .diagnoses = false});
    Pool pool(*simulator, loader, 1);
    pool.submit(job);
    return pool.take().second;
  }();
  const std::optional<Failure>& failure = outcome.failure;
  if (failure) {
    fmt::print("{}: {}: {}\nIn cycle {}.\n\n{}",
               failure->title == saved.title ? "Still fails" : "Now fails in another way", failure->kind_name(),
               failure->title, failure->cycle, failure->detail);
    if (target.commands)
      fmt::print("\nThe simulator's files are in {}\n", unclaimed(workplace, loader.load(job)).string());
  } else {
    fmt::print("No longer fails. It was: {}\n", saved.title);
  }
  if (arguments.waves && outcome.cycles == 0) {
    fmt::print("\nThere are no waves, as the simulator does not live to write them.\n");
  } else if (arguments.waves && folder) {
    Model model(build_model(target.rtl, Flavour::waves));
    const fs::path path = folder->vacant(dir / "waves.fst");
    const fs::path partial = fs::path(path).concat(kPartialSuffix);
    write_file(partial, "");
    Testbench testbench(target, model, {});
    model.dump_to(partial.c_str());
    const std::optional<Failure> traced = testbench.run(loader.load(job), false).failure;
    model.dump_to(nullptr);
    folder->move(partial, path);
    fmt::print("\nWaves are in {}.", path.string());
    if (traced) fmt::print(" Look at cycle {}, which is time {}.", traced->cycle, Testbench::time_of(traced->cycle));
    // A model with a trace keeps other variables, and so draws another random state.
    if (failure && !traced) fmt::print(" It passes there, so the failure depends on state that reset leaves alone.");
    fmt::print("\n");
  }
  return failure ? kFindings : kClean;
}

}  // namespace rvscout
