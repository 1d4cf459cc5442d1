#include "jobs/pool/pool.hpp"

#include <poll.h>
#include <sys/prctl.h>
#include <sys/time.h>
#include <sys/wait.h>

#include <csignal>

#include "base/error.hpp"
#include "jobs/message.hpp"

namespace rvscout {
namespace {

// A second job waits in each worker's socket, so that no worker waits for the run.
constexpr std::size_t kJobsPerWorker = 2;
// Of processor time without progress, after which the timer's signal ends a worker.
constexpr time_t kStuckSeconds = 60;
// The status with which the dynamic linker ends a process, after it has named the symbol.
constexpr int kUndefinedSymbol = 127;

void arm_watchdog() {
  const itimerval timer{{}, {kStuckSeconds, 0}};
  setitimer(ITIMER_VIRTUAL, &timer, nullptr);
}

int reap(pid_t pid) {
  int status = 0;
  TEMP_FAILURE_RETRY(waitpid(pid, &status, 0));
  return status;
}

}  // namespace

Pool::Pool(Simulator& simulator, JobLoader& loader, unsigned workers)
    : simulator_(simulator), loader_(loader), workers_(workers) {
  for (Worker& worker : workers_) start(worker);
}

Pool::~Pool() {
  for (const Worker& worker : workers_) kill(worker.pid, SIGKILL);
  for (const Worker& worker : workers_) reap(worker.pid);
}

void Pool::start(Worker& worker) {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    throw ToolError("cannot start a worker: {}", std::strerror(errno));
  }
  worker.socket = Descriptor(ends[0]);
  const Descriptor theirs(ends[1]);
  std::fflush(nullptr);
  const pid_t parent = getpid();
  const pid_t pid = fork();
  if (pid < 0) throw ToolError("cannot start a worker: {}", std::strerror(errno));
  worker.pid = pid;
  if (pid != 0) return;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) _exit(0);
  serve(theirs.get());
}

void Pool::serve(int socket) {
  workers_.clear();
  // These reach the whole group of processes, and are for the run to act on. Unlike SIG_IGN, a
  // handler does not pass on to the commands that a worker starts.
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) std::signal(signal, [](int) {});
  simulator_.on_progress(arm_watchdog);
  for (Job job; receive_message(socket, job);) {
    Answer answer;
    arm_watchdog();
    try {
      answer.outcome = simulator_.run(loader_.load(job), !std::holds_alternative<std::string>(job));
    } catch (const std::exception& error) {
      answer.error = error.what();
      answer.input_error = dynamic_cast<const InputError*>(&error) != nullptr;
    }
    if (!send_message(socket, answer.outcome, answer.error, answer.input_error)) break;
  }
  _exit(0);
}

void Pool::submit(Job job) {
  unassigned_.push_back(taken_ + jobs_.size());
  jobs_.push_back(std::move(job));
  dispatch();
}

void Pool::dispatch() {
  while (!unassigned_.empty()) {
    Worker& idlest =
        *std::ranges::min_element(workers_, {}, [](const Worker& worker) { return worker.assigned.size(); });
    if (idlest.assigned.size() == kJobsPerWorker) return;
    idlest.assigned.push_back(unassigned_.front());
    unassigned_.pop_front();
    idlest.unsent += to_message(jobs_[idlest.assigned.back() - taken_]);
    flush(idlest);
  }
}

// The run must never wait to send: a worker reads nothing while it is busy, or while it waits for the
// run to read its answer. A dead worker is noticed when its answer is due.
void Pool::flush(Worker& worker) {
  const ssize_t sent =
      send(worker.socket.get(), worker.unsent.data(), worker.unsent.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
  if (sent > 0) worker.unsent.erase(0, sent);
}

bool Pool::is_ready(int milliseconds) {
  std::vector<pollfd> sockets(workers_.size());
  std::ranges::transform(workers_, sockets.begin(), [](const Worker& worker) {
    const short events = worker.unsent.empty() ? POLLIN : POLLIN | POLLOUT;
    return pollfd{worker.assigned.empty() ? -1 : worker.socket.get(), events, 0};
  });
  if (poll(sockets.data(), sockets.size(), answers_.contains(taken_) ? 0 : milliseconds) > 0) {
    for (std::size_t i = 0; i < sockets.size(); ++i) {
      if ((sockets[i].revents & POLLOUT) != 0) flush(workers_[i]);
      if ((sockets[i].revents & ~POLLOUT) != 0) receive(workers_[i]);
    }
    dispatch();
  }
  return answers_.contains(taken_);
}

bool await(Queue& queue, const Pause& pause) {
  constexpr int kMilliseconds = 200;
  for (bool ready = false; !ready;) {
    ready = queue.is_ready(kMilliseconds);
    if (!pause()) return false;
  }
  return true;
}

std::pair<Job, Outcome> Pool::take() {
  while (!is_ready(-1)) continue;
  Answer answer = std::move(answers_.extract(taken_++).mapped());
  Job job = std::move(jobs_.front());
  jobs_.pop_front();
  if (answer.input_error) throw InputError("{}", answer.error);
  if (!answer.error.empty()) throw ToolError("{}", answer.error);
  return {std::move(job), std::move(answer.outcome)};
}

void Pool::receive(Worker& worker) {
  Answer& answer = answers_[worker.assigned.front()];
  worker.assigned.pop_front();
  if (receive_message(worker.socket.get(), answer.outcome, answer.error, answer.input_error)) return;

  const int status = reap(worker.pid);
  const int signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
  if (signal == SIGKILL) {
    answer.error = "a worker was killed from outside, perhaps for lack of memory";
  } else if (signal == 0 && WEXITSTATUS(status) == kUndefinedSymbol) {
    answer.error =
        "the RTL calls a DPI function that nothing defines. The built-in simulator links no C code of "
        "yours, so use your own simulator's commands: see --simulator.";
    answer.input_error = true;
  } else if (signal == SIGVTALRM) {
    answer.outcome.failure = {
        Failure::Kind::hang, std::string(kStuck),
        fmt::format("It made no progress in {} seconds. Look for a loop in the RTL that never ends.\n", kStuckSeconds)};
  } else {
    const std::string cause = signal != 0 ? strsignal(signal) : fmt::format("exit status {}", WEXITSTATUS(status));
    answer.outcome.failure = {Failure::Kind::crash, "the simulator crashed: " + cause, ""};
  }
  unassigned_.insert(unassigned_.begin(), worker.assigned.begin(), worker.assigned.end());
  worker.assigned.clear();
  worker.unsent.clear();
  start(worker);
}

}  // namespace rvscout
