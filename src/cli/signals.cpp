#include "signals.hpp"

#include <atomic>
#include <chrono>
#include <csignal>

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

}  // namespace

void catch_stop_signals() {
  std::signal(SIGINT, note);
  std::signal(SIGTERM, note);
  // Under `nohup`, the run is meant to outlast its terminal.
  if (std::signal(SIGHUP, note) == SIG_IGN) std::signal(SIGHUP, SIG_IGN);
}

int stop_signal() { return first_signal; }

}  // namespace rvscout
