// `suite`: a run's coverage and findings in a few short programs.
#include <fmt/core.h>

#include "base/text.hpp"
#include "commands.hpp"
#include "run/findings/finding_folder.hpp"
#include "run/loop/results.hpp"
#include "run/store/store.hpp"
#include "run/suite/suite.hpp"
#include "sim/external/program_files.hpp"

namespace rvscout {

int suite_command(const SuiteArguments& arguments) {
  const fs::path run = arguments.run;
  const Stored stored = read_store(run);
  const Target target = load_target(stored.target.changed_by(arguments.target));
  const fs::path out = arguments.out.empty() ? run / "suite" : fs::path(arguments.out);
  OutputFolder output(out);
  ProgramFolder folder(output, arguments.overwrite, /*with_findings=*/true);
  const fs::path workplace = target.commands ? output.vacant(out / "simulator") : fs::path();
  const auto simulator = Simulator::make(target, {.folder = &output, .dir = workplace});
  const Tally tally = empty_tally(target, *simulator);
  JobLoader loader(target);
  const bool terminal = isatty(STDERR_FILENO) != 0;
  const Suite suite =
      distil(stored.jobs(loader), target, tally, *simulator, arguments.jobs, [&](std::size_t done, std::size_t all) {
        if (terminal) fmt::print(stderr, "\rCutting programs down: {}%\033[K", 100 * done / all);
      });
  if (terminal) fmt::print(stderr, "\r\033[K");
  // The copies of programs in there would count as part of the suite.
  if (target.commands) forget_programs(output, workplace);
  folder.clear();
  for (std::size_t i = 0; i < suite.jobs.size(); ++i) {
    folder.write(i, loader.load(suite.jobs[i]), target.profile.set(), FileFormat::elf);
  }
  u64 findings = 0;
  for (const fs::path& finding : entries_of(run / Triage::kFolder)) {
    if (std::error_code absent; !fs::exists(finding / kFindingProgram, absent)) continue;
    folder.write_finding(finding.filename(), read_file(finding / kFindingProgram));
    ++findings;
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
