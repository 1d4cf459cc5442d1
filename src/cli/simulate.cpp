// `run` and `check`.
#include <fmt/core.h>

#include <csignal>

#include "commands.hpp"
#include "report/console.hpp"
#include "report/files.hpp"
#include "report/folder.hpp"

namespace rvscout {
namespace {

volatile std::sig_atomic_t interrupted = 0;

// The first Ctrl-C ends the run after the program at hand, and the second at once.
void catch_interrupt() {
  std::signal(SIGINT, [](int) {
    interrupted = 1;
    std::signal(SIGINT, SIG_DFL);
  });
}

int simulate(const SimulateArguments& arguments, const Search* search, const std::vector<std::string>& programs) {
  const Target target = load_target(arguments.target, arguments.source_dir);
  const RunFolder folder(arguments.out, target.name, arguments.overwrite);
  Campaign campaign(target, {folder.path(), arguments.jobs, arguments.testbench});
  if (const std::string& why = campaign.built().slow_because; !why.empty()) {
    fmt::print(stderr, "Using Verilator's own counters, which are slower: {}\n", why);
  }
  campaign.validate(programs);
  folder.clear(programs);
  ProgressLine progress(campaign);
  catch_interrupt();
  const auto listener = [&](const Job& job, const Outcome& outcome) {
    if (const std::string* path = std::get_if<std::string>(&job)) {
      progress.erase();
      fmt::print("{} {}{}\n", outcome.failure ? "FAIL" : "pass", *path,
                 outcome.failure ? ": " + outcome.failure->title : "");
    }
    progress.update();
    return interrupted == 0;
  };
  if (search != nullptr) {
    campaign.search(*search, listener);
  } else {
    campaign.check(programs, listener);
  }
  progress.erase();
  write_run_files(campaign, search);
  std::vector<std::string> named{arguments.target};
  if (!arguments.source_dir.empty()) named.insert(named.end(), {"--source-dir", arguments.source_dir});
  fmt::print("{}", closing_summary(campaign, named));
  if (!campaign.findings().empty()) return kFindings;
  // Programs that never ran have not passed.
  return campaign.totals().programs < programs.size() ? 128 + SIGINT : kClean;
}

}  // namespace

int run_command(const SimulateArguments& arguments, Search search) {
  constexpr double kDefaultSeconds = 60;
  Budget& budget = search.budget;
  if (!budget.programs && !budget.cycles && !budget.seconds) budget.seconds = kDefaultSeconds;
  return simulate(arguments, &search, {});
}

int check_command(const SimulateArguments& arguments, const std::vector<std::string>& programs) {
  return simulate(arguments, nullptr, programs);
}

}  // namespace rvscout
