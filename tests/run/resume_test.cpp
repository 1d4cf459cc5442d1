// A run survives kills, signals and faults, and goes on as if nothing had happened.
#include <SQLiteCpp/SQLiteCpp.h>

#include <regex>

#include "run/loop/searcher.hpp"
#include "support/planted.hpp"
#include "support/run.hpp"

namespace rvscout {
namespace {

Words operator+(Words first, const Words& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

nlohmann::json summary_of(const Scratch& scratch, const std::string& run) {
  return nlohmann::json::parse(scratch.read(run + "/summary.json"));
}

// All that a run leaves, without its times.
nlohmann::json results(const Scratch& scratch, const std::string& run) {
  nlohmann::json all = summary_of(scratch, run);
  all.erase("seconds");
  all.erase("resumed_at_cycle");
  for (auto& finding : all["findings"]) finding.erase("shrink_seconds");
  all["curve"] = std::regex_replace(scratch.read(run + "/curve.csv"), std::regex(R"(,\d+\.\d+,)"), ",");
  all["model"] = digest(nlohmann::json(read_store(scratch / run).model.parts).dump());
  for (const auto& entry : fs::recursive_directory_iterator(scratch / run)) {
    const fs::path& path = entry.path();
    if (path.extension() == ".elf" || path.extension() == ".dat" || path.extension() == kPartialSuffix)
      all[path.lexically_relative(scratch / run).string()] = digest(read_file(path));
  }
  return all;
}

// Starts an endless run in `out`, and does `action` once it has counted 40 programs. There, $run is
// its process and $rvscout the binary.
Completed interfere(const Scratch& scratch, const Words& options, const std::string& action) {
  const std::string script = R"(rvscout=$1; "$@" & run=$!
    until [ -e saved/program_00039.elf ]; do kill -0 $run || exit; sleep 0.01; done
    workers=$(cat /proc/$run/task/$run/children)
    )" + action + R"(
    wait $run; status=$?
    for worker in $workers; do while grep -qs 'State:.[^Z]' /proc/$worker/status; do sleep 0.01; done; done
    exit $status)";
  return scratch.run(Words{"sh", "-c", script, "sh", rvscout_path(), "run", "--time", "1h", "--out", "out",
                           "--save-programs", "saved"} +
                     options);
}

// Resumes the run in `out` for some more programs.
void expect_as_unbroken(const Scratch& scratch, const Words& options) {
  const auto elf_files = std::ranges::count_if(fs::directory_iterator(scratch / "saved"),
                                               [](const auto& file) { return file.path().extension() == ".elf"; });
  const Words budget{"--programs", std::to_string(elf_files + 30)};
  const Completed resumed = scratch.rvscout(Words{"run", "--resume", "--out", "out", "--jobs", "3"} + budget);
  EXPECT_THAT(resumed.output, HasSubstr("Resuming out after"));
  EXPECT_EQ(nlohmann::json::parse(scratch.read("out/summary.json"))["resumed_at_cycle"] == 0,
            resumed.output.find("Resuming out after 0 ") != std::string::npos);
  ASSERT_EQ(resumed.status, Ran(scratch, Words{"run"} + options + budget, "whole").status) << resumed.output;
  EXPECT_EQ(nlohmann::json::diff(results(scratch, "whole"), results(scratch, "out")).dump(), "[]");
}

TEST(Resume, AfterAKillEndsAsAnUnbrokenRun) {
  for (const bool buggy : {false, true}) {
    const Scratch scratch;
    const Words options{buggy ? plant(scratch, {"DivisionByZeroKeepsItsSign", "TrapsAreCounted"}) : "demo"};
    ASSERT_EQ(interfere(scratch, options + Words{"--checkpoint-every", "0.02s"}, "kill -KILL $run").status, 137);
    EXPECT_FALSE(fs::exists(scratch / "out/summary.json"));
    EXPECT_THAT(Ran(scratch, {"run", "--from", "out", "--programs", "5"}, "next").output, HasSubstr("5 programs"));
    EXPECT_THAT(scratch.rvscout({"run", "--out", "out"}).output, HasSubstr("--resume"));
    expect_as_unbroken(scratch, options);
    EXPECT_EQ(summary_of(scratch, "out")["findings"].empty(), !buggy);
  }
}

TEST(Resume, EachSignalEndsARunWithItsFiles) {
  for (const std::string signal : {"INT", "TERM", "HUP"}) {
    const Scratch scratch;
    const Completed done = interfere(scratch, {}, "kill -" + signal + " $workers $run");
    ASSERT_EQ(done.status, 3) << done.output;
    EXPECT_EQ(summary_of(scratch, "out")["complete"], false);
    EXPECT_THAT(done.output, HasSubstr("To go on: rvscout run --resume --out out"));
    EXPECT_GE(summary_of(scratch, "out")["programs"], 40);
    if (signal == "INT") expect_as_unbroken(scratch, {});
  }
}

TEST(Resume, ASecondRunIsKeptOutAndADeadWorkerIsNamed) {
  const Scratch scratch;
  const Words options{"--jobs", "1"};
  const Completed done = interfere(
      scratch, options, R"(kill -STOP $run; "$rvscout" run --resume --out out; kill -KILL $workers; kill -CONT $run)");
  EXPECT_EQ(done.status, 3);
  EXPECT_THAT(done.output, testing::AllOf(HasSubstr("out: another run is using this folder"),
                                          HasSubstr("a worker was killed"), HasSubstr("--resume --out out")));
  expect_as_unbroken(scratch, options);
}

TEST(Resume, AFullDiskLeavesTheFolderWhole) {
  const Scratch scratch;
  const Words options{"--strategy", "swarm", "--checkpoint-every", "0.02s"};
  const Completed done = scratch.run(Words{"prlimit", "--fsize=1000000", rvscout_path(), "run", "--time", "1h", "--out",
                                           "out", "--save-programs", "saved"} +
                                     options);
  EXPECT_EQ(done.status, 3);
  EXPECT_THAT(done.output, testing::AllOf(HasSubstr("out/run.db: cannot write"), HasSubstr("--resume --out out")));
  expect_as_unbroken(scratch, options);

  const Words check{"check", "demo", scratch.link("a", "nop"), "--out", "small"};
  EXPECT_THAT(scratch.run(Words{"prlimit", "--fsize=20000", rvscout_path()} + check).output,
              HasSubstr("holes.txt: cannot write: File too large"));
  EXPECT_FALSE(fs::exists(scratch / "small/holes.txt") || fs::exists(scratch / "small/holes.txt.rvscout-partial"));
}

TEST(Resume, ALargerBudgetGivesWhatItWouldHaveFromTheStart) {
  const Scratch scratch;
  ASSERT_EQ(Ran(scratch, {"run", "--programs", "12"}, "first").status, 0);
  scratch.write("theirs.dat", scratch.read("first/coverage.dat"));
  const Words run{"run", "--from", "first", "--baseline", "theirs.dat", "--seed", "4"};
  ASSERT_EQ(Ran(scratch, run + Words{"--programs", "70"}, "whole").status, 0);
  ASSERT_EQ(scratch.rvscout(run + Words{"--resume", "--programs", "5"}).status, 0);
  fs::remove_all(scratch / "first");
  fs::remove(scratch / "theirs.dat");
  for (const Words& budget : {Words{"--programs", "20"}, {"--cycles", "50000"}, {"--programs", "70"}, {}}) {
    const Completed done = scratch.rvscout(Words{"run", "--resume"} + budget);
    ASSERT_EQ(done.status, 0) << done.output;
  }
  EXPECT_EQ(nlohmann::json::diff(results(scratch, "whole"), results(scratch, "runs/demo-1")).dump(), "[]");
}

TEST(Resume, GoesOnInTheMiddleOfShrinking) {
  const Scratch scratch;
  const Target target = load_target(plant(scratch, {"TrapsAreCounted"}));
  const Search search{"swarm"};
  OutputFolder folder(scratch / "out");
  const RunOptions options{.folder = &folder, .budget = {.programs = 500, .until_finding = true}};
  const auto tries = [](const RunLoop& loop) { return loop.work_done() - loop.results().totals.programs; };
  const auto finding = [](const RunLoop& loop) { return loop.results().findings.at(0); };
  RunLoop whole(target, options);
  Searcher(whole, search).run();

  constexpr u64 kTries = 5;
  RunLoop stopped(target, options);
  Searcher first_half(stopped, search);
  stopped.timekeeper().on_pause([&] {
    if (tries(stopped) == kTries) write_store(folder.path(), first_half.snapshot());
    return tries(stopped) < kTries;
  });
  first_half.run();
  EXPECT_GT(finding(stopped).instructions, finding(whole).instructions);

  RunLoop resumed(target, options);
  Searcher second_half(resumed, search);
  second_half.restore(read_checkpoint(folder.path()));
  EXPECT_FALSE(fs::exists(scratch / "out/findings/1"));
  second_half.run();
  EXPECT_TRUE(finding(resumed).job == finding(whole).job);
  EXPECT_EQ(tries(resumed), tries(whole) - kTries);
  EXPECT_GT(whole.results().totals.cycles, resumed.results().resumed_at_cycle);
}

TEST(Resume, RefusesWhatWouldBeAnotherRun) {
  const Scratch scratch;
  const std::string target = scratch.write("a.toml", "extends = 'demo'");
  ASSERT_EQ(Ran(scratch, {"run", target, "--programs", "2", "--seed", "3"}).status, 0);
  const std::string summary = scratch.read("out/summary.json");
  const auto expect_refusal = [&](const Words& options, const std::string& message) {
    const Completed done = scratch.rvscout(Words{"run", "--resume", "--out", "out"} + options);
    EXPECT_EQ(done.status, 2);
    EXPECT_THAT(done.output, HasSubstr(message));
    EXPECT_EQ(scratch.read("out/summary.json"), summary);
  };
  expect_refusal({"--seed", "4"}, "--seed: the run that is to be resumed has `3`");
  expect_refusal({"--strategy", "ga"}, "--strategy: the run that is to be resumed has `scout`");
  expect_refusal({"--exact-counts"}, "--exact-counts: the run that is to be resumed has no such option");
  expect_refusal({"picorv32"}, "the target `picorv32` is not as the run had it");

  plant(scratch, {});
  expect_refusal({"--source-dir", "."}, "the RTL or its simulator has changed. To start from");
  write_file(target, "extends = 'demo'\ngenerator.ban = ['mul']");
  expect_refusal({}, "--from out");

  SQLite::Database store(scratch / "out/run.db", SQLite::OPEN_READWRITE);
  store.exec("UPDATE state SET bytes = zeroblob(9) WHERE name LIKE 'strategy%'");
  expect_refusal({}, "its checkpoint is damaged");
  store.exec("UPDATE run SET build = 'another'");
  expect_refusal({}, "another build of rvscout wrote it. To start from its programs and model, pass --from out");
}

}  // namespace
}  // namespace rvscout
