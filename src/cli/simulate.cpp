// `run` and `check`.
#include <fmt/format.h>

#include "arch/program/elf.hpp"
#include "arch/program/search.hpp"
#include "base/error.hpp"
#include "base/text.hpp"
#include "commands.hpp"
#include "floors.hpp"
#include "remembered.hpp"
#include "report/console/console.hpp"
#include "report/files.hpp"
#include "report/junit/junit.hpp"
#include "run/store/checkpointer.hpp"
#include "signals.hpp"

namespace rvscout {
namespace {

RunFolder open_folder(const SimulateArguments& arguments, RunFolder::Use use) {
  const std::string& out = arguments.out;
  return {out, out.empty() ? load_target(arguments.target).name : "", use};
}

// What the two commands share. Nothing is removed from the folder until `start`.
class Session {
 public:
  // `inputs` are files that the run reads. The target and the folder must outlive the session.
  Session(const SimulateArguments& arguments, const Target& target, RunFolder& folder, std::vector<std::string> inputs)
      : folder_(folder),
        floors_(parse_floors(arguments.fail_under)),
        loop(target, in_folder(arguments.run, std::move(inputs))) {
    check_floors(floors_, results.tally);
    if (const std::string& notice = results.simulator.notice; !notice.empty()) fmt::print(stderr, "{}\n", notice);
  }

  void start() {
    if (!folder_.resumes()) folder_.clear();
    catch_stop_signals();
  }

  // The files come before any word, as the terminal may be gone.
  int finish(const Search* search) {
    write_run_files(results, search);
    progress.erase();
    const std::string shortfalls = describe_shortfalls(floors_, results.tally);
    fmt::print("{}{}", closing_summary(results, search != nullptr), shortfalls);
    if (!results.findings.empty()) return kFindings;
    if (!results.is_complete) return kCutShort;
    return shortfalls.empty() ? kClean : kFindings;
  }

  bool goes_on() {
    if (stop_signal() != 0) return false;
    progress.update();
    return true;
  }

 private:
  [[nodiscard]] RunOptions in_folder(RunOptions options, std::vector<std::string> inputs) const {
    inputs.insert(inputs.end(), options.baselines.begin(), options.baselines.end());
    if (!folder_.resumes()) folder_.protect(inputs);
    options.folder = options.simulator.folder = &folder_;
    options.simulator.dir = folder_.simulator();
    options.resumes = folder_.resumes();
    return options;
  }

  RunFolder& folder_;
  std::vector<Floor> floors_;

 public:
  RunLoop loop;
  const Results& results = loop.results();
  ProgressLine progress{results};
};

std::string resume_command(const fs::path& run) { return "rvscout run --resume --out " + shell_word(run); }

void write_kept_programs(RunLoop& loop) {
  const Results& results = loop.results();
  OutputFolder& folder = results.folder();
  folder.remove(folder.path() / KeptPrograms::kFolder);
  for (const KeptListing::File& file : results.kept.listing().files) {
    folder.write_result(folder.path() / file.path, to_elf(loop.loader().load(*file.job), results.target.profile.isa));
  }
}

// Searches, and then writes the results.
int search(Session& session, Searcher& searcher, const RunArguments& arguments, std::optional<ProgramFolder>& saved) {
  RunLoop& loop = session.loop;
  const Results& results = session.results;
  const Totals& totals = results.totals;
  const auto save_program = [&](const Job& job, const Outcome& /*outcome*/) {
    if (saved)
      saved->write(totals.programs - 1, loop.loader().load(job), results.target.profile.set(), FileFormat::elf);
  };
  Checkpointer(loop, searcher, remember_options(arguments), arguments.checkpoint_seconds)
      .run([&] { return session.goes_on(); }, save_program);
  write_kept_programs(loop);
  const int status = session.finish(&arguments.search);
  const std::string resume = resume_command(results.folder().path());
  if (loop.timekeeper().has_stalled()) {
    fmt::print("The time ran out during program {}, which {}. To give it longer: {} --time TIME\n", totals.programs + 1,
               totals.programs == 0 ? "was the first" : "had taken far longer than any other and may never end",
               resume);
  } else if (!results.is_complete) {
    fmt::print("Stopped early. To go on: {}\n", resume);
  }
  return status;
}

// Results hold copies of programs, so a folder of them counts only if the user names it.
std::vector<std::string> programs_to_check(const std::vector<std::string>& named, const fs::path& out) {
  constexpr std::size_t kListed = 3;
  FoundPrograms found =
      find_programs(named, [&](const fs::path& top, const fs::path& entry) { return is_copy_in_run(top, entry, out); });
  if (const std::span<const std::string> others = found.others; !others.empty()) {
    fmt::print(stderr, "Found {}, and passed over {}: {}{}\n", counted(found.programs.size(), "program"),
               counted(others.size(), "other file"), fmt::join(others.first(std::min(others.size(), kListed)), ", "),
               others.size() > kListed ? " and more" : "");
  }
  return std::move(found.programs);
}

}  // namespace

int run_command(RunArguments arguments) {
  exit_on_stop_signals();
  RunFolder folder = open_folder(arguments, {.overwrite = arguments.overwrite, .resume = arguments.resume});
  const std::string& save_programs = arguments.save_programs;
  std::optional<Checkpoint> checkpoint;
  std::optional<Stored> earlier;
  std::vector<std::string> inputs;
  if (folder.resumes()) {
    checkpoint = read_checkpoint(folder.path());
    recall_options(checkpoint->options, arguments);
  } else if (!arguments.from.empty()) {
    earlier = read_store(arguments.from);
    inputs.push_back(fs::path(arguments.from) / kStoreFile);
  }
  const Target target = load_target(arguments.target);
  arguments.target = target.named;
  if (checkpoint && checkpoint->target_digest != target.digest) {
    refuse_to_resume(folder.path(), fmt::format("the target `{}` is not as the run had it", target.named.name));
  }
  Session session(arguments, target, folder, inputs);
  Searcher searcher(session.loop, arguments.search);
  if (const u64 wanted = u64{arguments.run.jobs} * arguments.run.cluster.batch;
      wanted > arguments.search.window && arguments.run.jobs != processor_count()) {
    fmt::print(stderr, "Only {} programs run at a time. To keep every job busy, pass --window {}.\n",
               arguments.search.window, 3 * wanted);
  }
  std::optional<OutputFolder> elsewhere;
  std::optional<ProgramFolder> saved;
  if (!save_programs.empty()) {
    std::error_code absent;
    OutputFolder& place =
        fs::equivalent(save_programs, folder.path(), absent) ? folder : elsewhere.emplace(save_programs);
    saved.emplace(place, arguments.overwrite || folder.resumes());
  }
  if (checkpoint) {
    folder.set_aside_unlisted();
    searcher.restore(std::move(*checkpoint));
    fmt::print(stderr, "Resuming {} after {}\n", folder.path().string(),
               counted(session.results.totals.programs, "program"));
  } else {
    if (earlier) searcher.start_from(*earlier);
    earlier.reset();
    if (saved) saved->clear();
    if (arguments.resume) fmt::print(stderr, "Starting a run, as {} holds none\n", folder.path().string());
  }
  session.start();
  try {
    return search(session, searcher, arguments, saved);
  } catch (const std::runtime_error& error) {
    if (dynamic_cast<const InputError*>(&error) != nullptr || !fs::exists(folder.path() / kStoreFile)) throw;
    throw ToolError("{}\nThe run is safe up to its last checkpoint. To go on: {}", error.what(),
                    resume_command(folder.path()));
  }
}

int check_command(SimulateArguments arguments, const std::vector<std::string>& programs) {
  exit_on_stop_signals();
  const std::vector<std::string> paths = programs_to_check(programs, arguments.out);
  arguments.run.simulator.cycle_limit = arguments.run.budget.cycles.value_or(~u64{0});
  RunFolder folder = open_folder(arguments, {.overwrite = arguments.overwrite, .checks = true});
  const Target target = load_target(arguments.target);
  Session session(arguments, target, folder, paths);
  RunLoop& loop = session.loop;
  const std::vector<Job> jobs(paths.begin(), paths.end());
  // A bad file is refused before any time is spent, or any earlier result is lost.
  for (const Job& job : jobs) loop.loader().load(job);
  session.start();
  loop.timekeeper().on_pause([&] { return session.goes_on(); });
  std::vector<JunitCase> verdicts;
  loop.check(jobs, [&](const Job& job, const Outcome& outcome) {
    session.progress.erase();
    fmt::print("{} {}{}\n", outcome.failure ? "FAIL" : "pass", std::get<std::string>(job),
               outcome.failure ? ": " + outcome.failure->title : "");
    std::fflush(stdout);
    verdicts.push_back({session.results.totals.seconds, outcome.failure});
  });
  folder.write_result(folder.path() / RunFolder::kJunitFile, to_junit(target.name, paths, verdicts));
  const int status = session.finish(nullptr);
  if (verdicts.size() < paths.size()) {
    fmt::print("{} of the programs did not run to their end. The first of them is {}\n", paths.size() - verdicts.size(),
               paths[verdicts.size()]);
  }
  return status;
}

}  // namespace rvscout
