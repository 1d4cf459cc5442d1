// Budgets and signals stop work wherever it is, and work that was not done never passes.
#include "support/planted.hpp"
#include "support/run.hpp"
#include "support/stand_in.hpp"

namespace rvscout {
namespace {

using testing::AllOf;

constexpr const char* kEndless = "1: addi a0, a0, 1\nj 1b";

// A command that hangs is killed, and so has no status of rvscout's.
Completed within_a_limit(const Scratch& scratch, Words arguments) {
  arguments.insert(arguments.begin(), {"timeout", "-s", "KILL", "120", rvscout_path()});
  return scratch.run(arguments);
}

nlohmann::json summary(const Scratch& scratch) { return nlohmann::json::parse(scratch.read("out/summary.json")); }

// Sends SIGTERM once the shell's `condition` holds.
Completed terminate_when(const Scratch& scratch, const std::string& condition, const Words& arguments) {
  Words command{"sh", "-c",
                "\"$@\" >log 2>&1 & run=$!; until " + condition +
                    "; do kill -0 $run || exit; sleep 0.01; done; kill $run; wait $run",
                "sh", rvscout_path()};
  command.insert(command.end(), arguments.begin(), arguments.end());
  return scratch.run(command);
}

TEST(Unfinished, ACheckWhoseBudgetLeavesProgramsOutDoesNotPass) {
  const Scratch scratch;
  const std::string good = scratch.link("good", "nop");
  const Ran whole(scratch, {"check", "demo", good, good, "--programs", "2"});
  EXPECT_EQ(whole.status, 0);
  EXPECT_EQ(whole.summary["complete"], true);
  const std::string cycles = std::to_string(whole.summary["cycles"].get<u64>() / 2);
  for (const Words& budget : {Words{"--programs", "1"}, {"--cycles", cycles}, {"--time", "0.000001s"}}) {
    const Ran ran(scratch, {"check", "demo", good, good, budget[0], budget[1]});
    EXPECT_EQ(ran.status, 3) << budget[0];
    EXPECT_EQ(summary(scratch)["complete"], false);
    EXPECT_THAT(ran.output, AllOf(HasSubstr("1 of the programs did not run"), Not(HasSubstr("No findings."))));
  }
  const Ran failed(scratch, {"check", "demo", scratch.link("fails", "li t0, 7\nj end"), good, "--programs", "1"});
  EXPECT_EQ(failed.status, 1);
  EXPECT_EQ(failed.summary["complete"], false);
}

TEST(Unfinished, ABudgetStopsAnEndlessProgram) {
  const Scratch scratch;
  const std::string endless = scratch.link("endless", kEndless);
  for (const Words& budget : {Words{"--time", "0.2s"}, {"--cycles", "5000"}}) {
    const Completed done =
        within_a_limit(scratch, {"check", "demo", endless, budget[0], budget[1], "--max-instructions", "1000000000000",
                                 "--out", "out", "--overwrite"});
    ASSERT_EQ(done.status, 3) << done.output;
    EXPECT_EQ(summary(scratch)["programs"], 0);
  }
  EXPECT_EQ(summary(scratch)["cycles"], 5000);
}

TEST(Unfinished, ASignalEndsACheckOrABuildWithStatus3) {
  const Scratch scratch;
  const Words check{"check",  "demo", scratch.link("good", "nop"), scratch.link("endless", kEndless),
                    "--out",  "out",  "--max-instructions",        "1000000000000",
                    "--jobs", "1"};
  EXPECT_EQ(terminate_when(scratch, "[ -s log ] && grep -q ^pass log", check).status, 3);
  EXPECT_EQ(summary(scratch)["complete"], false);
  const std::string slow = stand_in(scratch, "", "", "build = ['sh', '-c', 'touch {here}/building; sleep 600']");
  EXPECT_EQ(terminate_when(scratch, "[ -e building ]", {"run", slow}).status, 3);
}

// Otherwise a core that makes the simulator spin for ever would pass any run of less than a minute.
TEST(Unfinished, ARunWhoseTimeGoesToOneProgramDoesNotPass) {
  const Scratch scratch;
  const std::string target = stand_in(scratch, "[ $n -le 2 ] || sleep 600");
  const Completed done = within_a_limit(scratch, {"run", target, "--time", "0.5s", "--out", "out"});
  EXPECT_EQ(done.status, 3);
  EXPECT_THAT(done.output, HasSubstr("The time ran out during program 1"));
  fs::remove(scratch / "runs");
  EXPECT_EQ(within_a_limit(scratch, {"run", "--resume", "--out", "out"}).status, 3);
}

TEST(Unfinished, TheTimeStopsShrinkingAndResumingStillReportsTheFailure) {
  const Scratch scratch;
  // After the self-test, the first program fails and every try at shrinking it hangs.
  const std::string target =
      stand_in(scratch, R"([ $n -le 2 ] || [ ! -e "$here/failed" ] || cmp "$1" "$here/failed" || sleep 600)",
               R"([ $n -le 2 ] || { sed -i 30d trace.txt; cp "$1" "$here/failed"; })");
  const Completed done = within_a_limit(scratch, {"run", target, "--time", "3s", "--window", "1", "--out", "out"});
  ASSERT_EQ(done.status, 1) << done.output;
  EXPECT_EQ(summary(scratch)["complete"], true);
  fs::remove(scratch / "runs");
  EXPECT_EQ(within_a_limit(scratch, {"run", "--resume", "--out", "out"}).status, 1);
  EXPECT_EQ(summary(scratch)["findings"].size(), 1);
}

TEST(Workers, TakeProgramsThatAreLargerThanTheirSockets) {
  const Scratch scratch;
  const Completed done =
      within_a_limit(scratch, {"run", "--program-cycles", "50000", "--programs", "40", "--jobs", "2"});
  EXPECT_EQ(done.status, 0) << done.output;
}

}  // namespace
}  // namespace rvscout
