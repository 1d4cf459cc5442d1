#include "jobs/cluster/spool.hpp"
#include "jobs/pool/pool.hpp"
#include "support/run.hpp"
#include "support/stand_in.hpp"

namespace rvscout {
namespace {

using namespace std::chrono_literals;

nlohmann::json results(const Scratch& scratch, const std::string& out) {
  nlohmann::json summary = nlohmann::json::parse(scratch.read(out + "/summary.json"));
  summary.erase("seconds");
  return summary;
}

TEST(Cluster, SlurmGivesTheSameRunAlthoughAJobIsCancelled) {
  const Scratch scratch;
  // The fifth program cancels its own job while it runs.
  const std::string target = stand_in(
      scratch, R"([ -n "$SLURM_JOB_ID" ] && [ $n -ge 7 ] && mkdir "$here/once" && scancel $SLURM_JOB_ID && sleep 600)");
  const Words run{rvscout_path(), "run", target, "--programs", "24", "--window", "12", "--jobs", "3", "--out"};
  Words local = run;
  local.emplace_back("local");
  scratch.must(local);
  fs::remove(scratch / "runs");
  Words remote = run;
  remote.insert(remote.begin(), SOURCE_DIR "/scripts/slurm.sh");
  remote.insert(remote.end(), {"remote", "--launcher", "slurm", "--batch", "4"});
  EXPECT_THAT(scratch.must(remote), HasSubstr("A cluster job was lost"));
  EXPECT_EQ(results(scratch, "remote"), results(scratch, "local"));
}

TEST(Cluster, StepsInsideAnAllocationShareItsNode) {
  const Scratch scratch;
  // Each job waits until all three have started, and gives up after a while.
  const std::string target = stand_in(
      scratch,
      R"sh([ $n -le 2 ] || timeout 10 sh -c 'until [ $(wc -l <"$0") -ge 5 ]; do sleep 0.1; done' "$here/runs" || touch "$here/alone")sh");
  const std::string slurm = SOURCE_DIR "/scripts/slurm.sh";
  scratch.must({slurm, "salloc", "--ntasks=4", "--mem=2000", rvscout_path(), "run", target, "--programs", "3", "--jobs",
                "3", "--launcher", "slurm", "--out", "out"});
  EXPECT_EQ(scratch.read("runs").size(), 5);
  EXPECT_FALSE(fs::exists(scratch / "alone"));
}

TEST(Cluster, TheBuiltInSimulatorGivesTheSameRunThroughAnyLauncher) {
  const Scratch scratch;
  ASSERT_EQ(Ran(scratch, {"run", "--programs", "45"}, "local").status, 0);
  // The second returns at once. Neither job can find Verilator or the cache.
  for (const char* launcher : {"env PATH=/none RVSCOUT_CACHE=/none", "setsid --fork"}) {
    const Ran ran(scratch, {"run", "--programs", "45", "--launcher", launcher, "--batch", "7"}, "a 'far' folder");
    ASSERT_EQ(ran.status, 0) << ran.output;
    EXPECT_EQ(results(scratch, "a 'far' folder"), results(scratch, "local"));
  }
}

class Launched : public testing::Test {
 protected:
  // `first` is what the launcher does in place of its first job.
  Outcome run(const std::string& first, const std::string& later = R"(exec "$1")") {
    const Words launcher{"sh", "-c", fmt::format(R"(if mkdir "$0"; then {}; else {}; fi)", first, later),
                         scratch / "once"};
    OutputFolder folder(scratch / "");
    Spool spool(folder, scratch / "spool",
                {.launcher = launcher, .binary = rvscout_path(), .silence = 3s, .start = 200ms, .pause = 1ms},
                [&](const fs::path& dir) {
                  return rvscout::Setup{target.named, target.digest, {.dir = dir}, simulator->share(dir)};
                });
    spool.submit(program);
    return spool.take().second;
  }

  Scratch scratch;
  Target target = load_target("demo");
  std::unique_ptr<Simulator> simulator = Simulator::make(target, {});
  Program program = Generator(target.profile, target.constraints).generate(Rng(1), 100);
};

TEST_F(Launched, AJobThatNeverStartsGoesAgain) { EXPECT_EQ(run("true").cycles, simulator->run(program, true).cycles); }

TEST_F(Launched, AJobThatFallsSilentGoesAgain) {
  EXPECT_EQ(run(R"(echo 1 >"${1%.sh}.pulse"; sleep 600)").cycles, simulator->run(program, true).cycles);
}

TEST_F(Launched, ALauncherThatAlwaysFailsIsAnErrorWithItsWords) {
  EXPECT_THAT([&] { run("false", "echo no such partition; false"); },
              testing::ThrowsMessage<ToolError>(HasSubstr("no such partition")));
}

TEST(Cluster, ALaunchersWordsAreSplitAsAShellWouldButNothingIsRun) {
  EXPECT_THAT(
      launcher_words("lsf -R 'select[mem>4] span[hosts=1]'"),
      testing::ElementsAre("bsub", "-K", "-J", "rvscout", "-o", "/dev/null", "-R", "select[mem>4] span[hosts=1]"));
  for (const char* text : {"a $(b)", "a; b", "a 'b", " "})
    EXPECT_THAT(refusal([&] { launcher_words(text); }), HasSubstr("--launcher"));
}

}  // namespace
}  // namespace rvscout
