#include "base/child.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include <array>
#include <csignal>
#include <cstring>

#include "base/error.hpp"
#include "base/spawn.hpp"

namespace rvscout {
namespace {

// A killed process can clean nothing up, so a guard process stands between us and the program, and ends
// the program's process group. All signals are blocked. It never returns.
[[noreturn]] void keep(pid_t group, unsigned seconds, Child::Leftovers leftovers) {
  // A simulator gives its licence back, and a launcher cancels its job, when asked politely.
  constexpr unsigned kGraceSeconds = 5;
  sigset_t awaited;
  sigemptyset(&awaited);
  for (const int signal : {SIGCHLD, SIGUSR1, SIGALRM}) sigaddset(&awaited, signal);
  alarm(seconds);
  int raw = 0;
  int first = 0;
  while (waitpid(group, &raw, WNOHANG) == 0) {
    const int signal = sigwaitinfo(&awaited, nullptr);
    if (signal == SIGCHLD || signal < 0 || (signal == SIGUSR1 && first != 0)) continue;
    kill(-group, first == 0 ? SIGTERM : SIGKILL);
    if (first == 0) first = signal;
    alarm(kGraceSeconds);
  }
  if (first != 0 || leftovers == Child::Leftovers::end) kill(-group, SIGKILL);
  _exit(first == SIGALRM ? Child::kTimedOut : status_of(raw));
}

}  // namespace

Child::Child(const std::vector<std::string>& arguments, const std::filesystem::path& dir,
             const std::filesystem::path& log, unsigned seconds, Child::Leftovers leftovers) {
  const Descriptor output(open(log.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666));
  if (output.get() < 0) throw ToolError("{}: cannot write: {}", log.string(), std::strerror(errno));
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) throw ToolError("cannot make a pipe: {}", std::strerror(errno));
  const Descriptor reader(ends[0]);
  Spawn spawn(arguments, dir, output.get());
  spawn.set_apart();
  const pid_t parent = getpid();
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  guard_ = fork();
  int error = errno;
  if (guard_ == 0) {
    // In a session of its own, it also outlives a signal to our whole process group.
    setsid();
    prctl(PR_SET_PDEATHSIG, SIGUSR1);
    pid_t group = 0;
    error = getppid() == parent ? spawn.start(group) : ESRCH;
    if (write(ends[1], &error, sizeof error) < 0) raise(SIGUSR1);
    if (error != 0) _exit(1);
    closefrom(0);
    keep(group, seconds, leftovers);
  }
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  close(ends[1]);
  if (guard_ > 0 && TEMP_FAILURE_RETRY(read(reader.get(), &error, sizeof error)) <= 0) error = EINTR;
  if (guard_ > 0 && error != 0) wait();
  spawn.check(error);
}

Child::~Child() {
  stop();
  wait();
}

void Child::stop() const {
  if (!status_) kill(guard_, SIGUSR1);
}

void Child::reap(int options) {
  int raw = 0;
  if (!status_ && TEMP_FAILURE_RETRY(waitpid(guard_, &raw, options)) != 0) status_ = status_of(raw);
}

std::optional<int> Child::poll() {
  reap(WNOHANG);
  return status_;
}

int Child::wait() {
  reap(0);
  return status_.value_or(0);
}

}  // namespace rvscout
