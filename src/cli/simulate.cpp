// `run` and `check`.
#include <fmt/core.h>

#include <csignal>

#include "base/error.hpp"
#include "commands.hpp"
#include "report/console.hpp"
#include "report/files.hpp"
#include "report/junit.hpp"

namespace rvscout {
namespace {

volatile std::sig_atomic_t interrupted = 0;

// What the two commands share. Nothing is removed from the folder until `start`.
class Session {
 public:
  explicit Session(const SimulateArguments& arguments)
      : target(load_target(arguments.target)),
        folder_(arguments.campaign.out, target.name, arguments.overwrite),
        campaign(target, in_folder(arguments.campaign)) {
    if (const std::string& notice = campaign.simulator().notice; !notice.empty()) fmt::print(stderr, "{}\n", notice);
  }

  // The first Ctrl-C ends the run after the program at hand, and the second at once.
  void start(std::vector<std::string> inputs) {
    const std::vector<std::string>& baselines = campaign.options().baselines;
    inputs.insert(inputs.end(), baselines.begin(), baselines.end());
    folder_.clear(inputs);
    std::signal(SIGINT, [](int) {
      interrupted = 1;
      std::signal(SIGINT, SIG_DFL);
    });
  }

  bool goes_on() {
    progress.update();
    return interrupted == 0;
  }

  int finish(const Search* search) {
    progress.erase();
    write_run_files(campaign, search);
    fmt::print("{}", closing_summary(campaign, search != nullptr));
    return campaign.findings().empty() ? kClean : kFindings;
  }

  const Target target;

 private:
  [[nodiscard]] Campaign::Options in_folder(Campaign::Options options) const {
    options.out = folder_.path();
    options.simulator.dir = folder_.path() / "simulator";
    return options;
  }

  RunFolder folder_;

 public:
  Campaign campaign;
  ProgressLine progress{campaign};
};

std::vector<std::string> elf_files(const std::vector<std::string>& named) {
  std::vector<std::string> paths;
  for (const std::string& each : named) {
    if (!fs::is_directory(each)) {
      paths.push_back(each);
      continue;
    }
    const auto before = std::ssize(paths);
    for (const fs::directory_entry& entry : fs::directory_iterator(each)) {
      if (entry.path().extension() == ".elf") paths.push_back(entry.path());
    }
    if (std::ssize(paths) == before) throw InputError("{}: the folder has no .elf files", each);
    std::sort(paths.begin() + before, paths.end());
  }
  return paths;
}

}  // namespace

int run_command(const RunArguments& arguments) {
  const std::optional<Stored> earlier =
      arguments.from.empty() ? std::nullopt : std::optional(read_store(arguments.from));
  Session session(arguments);
  Campaign& campaign = session.campaign;
  if (const u64 wanted = u64{arguments.campaign.jobs} * arguments.campaign.cluster.batch;
      wanted > arguments.search.window && arguments.campaign.jobs != processor_count()) {
    fmt::print(stderr, "Only {} programs run at a time. To keep every job busy, pass --window {}.\n",
               arguments.search.window, 3 * wanted);
  }
  std::optional<ProgramFolder> saved;
  if (!arguments.save_programs.empty()) saved.emplace(arguments.save_programs, arguments.overwrite);
  session.start(earlier ? std::vector<std::string>{fs::path(arguments.from) / kStoreFile} : std::vector<std::string>{});
  campaign.search(arguments.search, earlier ? &*earlier : nullptr, [&](const Job& job, const Outcome&) {
    if (saved) {
      write_program(campaign.loader().load(job), session.target.profile.set(), FileFormat::elf,
                    saved->program(campaign.totals().programs - 1));
    }
    return session.goes_on();
  });
  write_store(campaign.options().out, campaign.stored(arguments.search));
  return session.finish(&arguments.search);
}

int check_command(const SimulateArguments& arguments, const std::vector<std::string>& programs) {
  const std::vector<std::string> paths = elf_files(programs);
  Session session(arguments);
  Campaign& campaign = session.campaign;
  const std::vector<Job> jobs(paths.begin(), paths.end());
  // A bad file is refused before any time is spent, or any earlier result is lost.
  for (const Job& job : jobs) campaign.loader().load(job);
  session.start(paths);
  std::vector<Verdict> verdicts;
  campaign.check(jobs, [&](const Job& job, const Outcome& outcome) {
    session.progress.erase();
    fmt::print("{} {}{}\n", outcome.failure ? "FAIL" : "pass", std::get<std::string>(job),
               outcome.failure ? ": " + outcome.failure->title : "");
    verdicts.push_back({campaign.totals().seconds, outcome.failure});
    return session.goes_on();
  });
  write_file(campaign.options().out / "junit.xml", to_junit(session.target.name, paths, verdicts));
  const int status = session.finish(nullptr);
  if (verdicts.size() < paths.size()) fmt::print("{} of the programs did not run.\n", paths.size() - verdicts.size());
  return status == kClean && interrupted != 0 ? 128 + SIGINT : status;
}

}  // namespace rvscout
