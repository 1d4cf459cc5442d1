#include "signals.hpp"

#include <unistd.h>

#include <atomic>
#include <chrono>
#include <csignal>
#include <string_view>

#include "status.hpp"

namespace rvscout {
namespace {

using Clock = std::chrono::steady_clock;

std::atomic<int> first_signal = 0;
std::atomic<Clock::time_point> first_came;

// `timeout` and some shells send one signal twice, to the process and then to its group.
void note(int signal) {
  constexpr std::chrono::milliseconds kEcho(250);
  if (first_signal == 0) {
    first_came = Clock::now();
    first_signal = signal;
  } else if (signal == SIGINT && Clock::now() - first_came.load() > kEcho) {
    std::signal(SIGINT, SIG_DFL);
    std::raise(SIGINT);
  }
}

void leave(int /*signal*/) {
  constexpr std::string_view kWords = "rvscout: stopped before any program had run\n";
  [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, kWords.data(), kWords.size());
  _exit(kCutShort);
}

void handle_stop_signals(void (*handler)(int)) {
  std::signal(SIGINT, handler);
  std::signal(SIGTERM, handler);
  // Under `nohup`, the run is meant to outlast its terminal.
  if (std::signal(SIGHUP, handler) == SIG_IGN) std::signal(SIGHUP, SIG_IGN);
}

}  // namespace

void exit_on_stop_signals() { handle_stop_signals(leave); }

void catch_stop_signals() { handle_stop_signals(note); }

int stop_signal() { return first_signal; }

}  // namespace rvscout
