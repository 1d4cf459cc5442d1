// `run` and `check`.
#include <fmt/core.h>

#include "base/error.hpp"
#include "base/text.hpp"
#include "commands.hpp"
#include "floors.hpp"
#include "program/elf.hpp"
#include "remembered.hpp"
#include "report/console.hpp"
#include "report/files.hpp"
#include "report/junit.hpp"
#include "signals.hpp"

namespace rvscout {
namespace {

RunFolder open_folder(const SimulateArguments& arguments, bool resume) {
  const fs::path& out = arguments.campaign.out;
  return {out, out.empty() ? load_target(arguments.target).name : "", arguments.overwrite, resume};
}

// What the two commands share. Nothing is removed from the folder until `start`.
class Session {
 public:
  // `inputs` are files that the run reads. The target and the folder must outlive the session.
  Session(const SimulateArguments& arguments, const Target& target, const RunFolder& folder,
          std::vector<std::string> inputs)
      : folder_(folder),
        floors_(parse_floors(arguments.fail_under)),
        campaign(target, in_folder(arguments.campaign, std::move(inputs))) {
    check_floors(floors_, campaign.tally());
    if (const std::string& notice = campaign.simulator().notice; !notice.empty()) fmt::print(stderr, "{}\n", notice);
  }

  void start() {
    if (!folder_.resumes()) folder_.clear();
    catch_stop_signals();
  }

  // The files come before any word, as the terminal may be gone.
  int finish(const Search* search) {
    write_run_files(campaign, search);
    progress.erase();
    const std::string shortfalls = describe_shortfalls(floors_, campaign.tally());
    fmt::print("{}{}", closing_summary(campaign, search != nullptr), shortfalls);
    return campaign.findings().empty() && shortfalls.empty() ? kClean : kFindings;
  }

  bool goes_on() {
    if (stop_signal() != 0) return false;
    progress.update();
    return true;
  }

 private:
  [[nodiscard]] Campaign::Options in_folder(Campaign::Options options, std::vector<std::string> inputs) const {
    inputs.insert(inputs.end(), options.baselines.begin(), options.baselines.end());
    if (!folder_.resumes()) folder_.make_room(inputs);
    options.out = folder_.path();
    options.simulator.dir = folder_.simulator();
    options.resumes = folder_.resumes();
    return options;
  }

  const RunFolder& folder_;
  std::vector<Floor> floors_;

 public:
  Campaign campaign;
  ProgressLine progress{campaign};
};

std::string resume_command(const fs::path& run) { return "rvscout run --resume --out " + shell_word(run); }

void write_witnesses(Campaign& campaign) {
  const fs::path& out = campaign.options().out;
  fs::remove_all(out / Witnesses::kFolder);
  for (const Witnesses::Kept& kept : campaign.witnesses().programs) {
    write_file(out / kept.path, to_elf(campaign.loader().load(*kept.job), campaign.target().profile.isa));
  }
}

// Searches, with checkpoints at the start, at intervals and at the end. Then writes the results.
int search(Session& session, const RunArguments& arguments, const std::optional<ProgramFolder>& saved) {
  Campaign& campaign = session.campaign;
  const Totals& totals = campaign.totals();
  double due = 0;
  u64 work_saved = 0;
  u64 model_due = 0;
  const auto checkpoint = [&](bool is_last) {
    Snapshot snapshot = campaign.snapshot();
    // Only `--from` reads the model, which is a third of what is written and changes ever more slowly.
    if (is_last || totals.programs >= model_due) {
      model_due = totals.programs + totals.programs / 8;
    } else {
      snapshot.stored.model.clear();
    }
    snapshot.checkpoint.options = remember_options(arguments);
    write_store(campaign.options().out, snapshot);
    work_saved = campaign.work_done();
    // A young run has little to save, and gains most from it.
    due = totals.seconds + std::min(arguments.checkpoint_seconds, std::max(1., totals.seconds / 2));
  };
  bool stopped = false;
  campaign.on_pause([&] {
    stopped = !session.goes_on();
    if (stopped || (totals.seconds >= due && campaign.work_done() != work_saved)) checkpoint(stopped);
    return !stopped;
  });
  checkpoint(false);
  campaign.search([&](const Job& job, const Outcome&) {
    if (!saved) return;
    write_program(campaign.loader().load(job), campaign.target().profile.set(), FileFormat::elf,
                  saved->program(totals.programs - 1));
  });
  campaign.on_pause({});
  if (!stopped) checkpoint(true);
  write_witnesses(campaign);
  const int status = session.finish(&arguments.search);
  if (stopped) fmt::print("Stopped early. To go on: {}\n", resume_command(campaign.options().out));
  return status == kClean && totals.programs == 0 && stopped ? 128 + stop_signal() : status;
}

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

int run_command(RunArguments arguments) {
  const RunFolder folder = open_folder(arguments, arguments.resume);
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
  Campaign& campaign = session.campaign;
  if (const u64 wanted = u64{arguments.campaign.jobs} * arguments.campaign.cluster.batch;
      wanted > arguments.search.window && arguments.campaign.jobs != processor_count()) {
    fmt::print(stderr, "Only {} programs run at a time. To keep every job busy, pass --window {}.\n",
               arguments.search.window, 3 * wanted);
  }
  std::optional<ProgramFolder> saved;
  if (checkpoint) {
    campaign.restore(arguments.search, std::move(*checkpoint));
    if (!save_programs.empty()) saved.emplace(save_programs);
    fmt::print(stderr, "Resuming {} after {}\n", folder.path().string(),
               counted(campaign.totals().programs, "program"));
  } else {
    campaign.start(arguments.search, earlier ? &*earlier : nullptr);
    earlier.reset();
    if (!save_programs.empty()) saved.emplace(save_programs, arguments.overwrite);
    if (arguments.resume) fmt::print(stderr, "Starting a run, as {} holds none\n", folder.path().string());
  }
  session.start();
  try {
    return search(session, arguments, saved);
  } catch (const std::runtime_error& error) {
    if (dynamic_cast<const InputError*>(&error) != nullptr || !fs::exists(folder.path() / kStoreFile)) throw;
    throw ToolError("{}\nThe run is safe up to its last checkpoint. To go on: {}", error.what(),
                    resume_command(folder.path()));
  }
}

int check_command(const SimulateArguments& arguments, const std::vector<std::string>& programs) {
  const std::vector<std::string> paths = elf_files(programs);
  const RunFolder folder = open_folder(arguments, false);
  const Target target = load_target(arguments.target);
  Session session(arguments, target, folder, paths);
  Campaign& campaign = session.campaign;
  const std::vector<Job> jobs(paths.begin(), paths.end());
  // A bad file is refused before any time is spent, or any earlier result is lost.
  for (const Job& job : jobs) campaign.loader().load(job);
  session.start();
  campaign.on_pause([&] { return session.goes_on(); });
  std::vector<Verdict> verdicts;
  campaign.check(jobs, [&](const Job& job, const Outcome& outcome) {
    session.progress.erase();
    fmt::print("{} {}{}\n", outcome.failure ? "FAIL" : "pass", std::get<std::string>(job),
               outcome.failure ? ": " + outcome.failure->title : "");
    verdicts.push_back({campaign.totals().seconds, outcome.failure});
  });
  write_file(campaign.options().out / "junit.xml", to_junit(target.name, paths, verdicts));
  const int status = session.finish(nullptr);
  if (verdicts.size() < paths.size()) fmt::print("{} of the programs did not run.\n", paths.size() - verdicts.size());
  return status == kClean && stop_signal() != 0 ? 128 + stop_signal() : status;
}

}  // namespace rvscout
