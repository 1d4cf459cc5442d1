// `suite`: a run's coverage and findings in a few short programs.
#include <fmt/core.h>

#include "base/text.hpp"
#include "campaign/finding_folder.hpp"
#include "commands.hpp"

namespace rvscout {

int suite_command(const SuiteArguments& arguments) {
  const fs::path run = arguments.run;
  const Stored stored = read_store(run);
  const Target target = load_target(stored.target.changed_by(arguments.target));
  const fs::path out = arguments.out.empty() ? run / "suite" : fs::path(arguments.out);
  Campaign campaign(target, {.jobs = arguments.jobs, .simulator = {.dir = out / "simulator"}});
  const ProgramFolder folder(out, arguments.overwrite);
  const bool terminal = isatty(STDERR_FILENO) != 0;
  const Suite suite = campaign.distil(stored, [&](std::size_t done, std::size_t all) {
    if (terminal) fmt::print(stderr, "\rCutting programs down: {}%\033[K", 100 * done / all);
  });
  if (terminal) fmt::print(stderr, "\r\033[K");
  for (std::size_t i = 0; i < suite.jobs.size(); ++i) {
    write_program(campaign.loader().load(suite.jobs[i]), target.profile.set(), FileFormat::elf, folder.program(i));
  }
  u64 findings = 0;
  if (fs::is_directory(run / "findings")) {
    for (const fs::directory_entry& entry : fs::directory_iterator(run / "findings")) {
      if (!fs::exists(entry.path() / kFindingProgram)) continue;
      write_file(folder.finding(entry.path().filename()).concat(".elf"), read_file(entry.path() / kFindingProgram));
      ++findings;
    }
  }
  fmt::print("Wrote {} and {} to {}\nThe programs hit {} in {}. The run hit {} in {}.\n",
             counted(suite.jobs.size(), "program"), counted(findings, "finding"), out.string(),
             counted(suite.covered, "point"), counted(suite.cycles, "cycle"), counted(stored.covered),
             counted(stored.cycles));
  const TargetName& named = target.named;
  fmt::print("To run them: rvscout check {}{}{} {}\n", shell_word(named.name),
             named.source_dir.empty() ? "" : " --source-dir " + shell_word(named.source_dir),
             named.simulator.empty() ? "" : " --simulator " + shell_word(named.simulator), shell_word(out));
  return kClean;
}

}  // namespace rvscout
