#include "base/child.hpp"

#include <sys/wait.h>

#include <csignal>
#include <thread>

#include "support/support.hpp"

namespace rvscout {
namespace {

// Leaves a process behind that holds a lock for as long as it lives.
const Words spawns{"sh", "-c", "flock held sh -c 'touch up; sleep 600' & sleep 600"};

void await_file(const std::string& path) {
  while (!fs::exists(path)) std::this_thread::sleep_for(std::chrono::milliseconds(5));
}

bool is_released(const Scratch& scratch) { return scratch.run({"flock", "-w", "20", "held", "true"}).status == 0; }

TEST(Child, GivesItsStatusAndOutput) {
  const Scratch scratch;
  EXPECT_EQ(Child({"sh", "-c", "echo \"$0\"; echo b >&2; exit 7", "$a *"}, scratch / "", scratch / "log").wait(), 7);
  EXPECT_EQ(scratch.read("log"), "$a *\nb\n");
  EXPECT_EQ(Child({"sh", "-c", "kill -9 $$"}, scratch / "", scratch / "log").wait(), 128 + SIGKILL);
  EXPECT_THROW(Child({"no such tool"}, scratch / "", scratch / "log"), ToolError);
}

TEST(Child, EndsWithAllThatItStartedAtItsTimeLimit) {
  const Scratch scratch;
  EXPECT_EQ(Child(spawns, scratch / "", scratch / "log", 1).wait(), Child::kTimedOut);
  EXPECT_TRUE(is_released(scratch));
}

TEST(Child, DoesNotOutliveAParentThatIsKilled) {
  const Scratch scratch;
  const pid_t parent = fork();
  if (parent == 0) _exit(Child(spawns, scratch / "", scratch / "log").wait());
  await_file(scratch / "up");
  kill(parent, SIGKILL);
  waitpid(parent, nullptr, 0);
  EXPECT_TRUE(is_released(scratch));
}

}  // namespace
}  // namespace rvscout
