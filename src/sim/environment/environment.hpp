// The world outside the core: memory, wait states, bus errors and interrupt lines, played from a
// program's schedule. It sees only the buses.
#pragma once

#include "check/checker/checker.hpp"

namespace rvscout {

struct Transfer {
  u64 address = 0;
  u64 data = 0;   // of a write, in its lanes
  u8 strobe = 0;  // likewise
  bool write = false;
  bool fetch = false;
  bool may_fetch = false;  // the bus does not tell fetches from loads
  bool operator==(const Transfer&) const = default;
};

struct Reply {
  u64 data = 0;
  bool error = false;
};

class Environment {
 public:
  Environment(const Profile& profile, Checker& checker) : profile_(profile), checker_(checker) {}

  // Loads the program and starts its schedule. It must outlive the run.
  void begin(const Program& program, u64 cycle);

  // Carries out a transfer on a bus that is `bytes` wide.
  Reply perform(const Transfer& transfer, unsigned bytes);
  [[nodiscard]] bool fails(const Transfer& transfer, unsigned bytes) const;
  // How many wait states a phase of a transfer gets.
  unsigned draw_waits(bool fetch) {
    const Odds odds = fetch ? stalls_.fetch : stalls_.data;
    return odds != 0 && rng_.chance(odds) ? 1 + rng_.below(stalls_.longest) : 0;
  }
  // Call in each cycle that a transfer waits.
  void wait(bool fetch) {
    busy_at_ = cycle_;
    fetch_waits_ += fetch ? 1 : 0;
  }
  void break_protocol(std::string_view rule, const std::string& detail);

  // Moves to the next cycle. Returns whether the interrupt lines changed.
  bool tick() {
    ++cycle_;
    return (cycle_ >= next_event_ || cycle_ - busy_at_ >= wake_after_) && update_lines();
  }

  // Keeps every transfer in `log`, and hides writes from the checker. Null ends that.
  void log_to(std::vector<Transfer>* log) { log_ = log; }

  [[nodiscard]] u64 busy_at() const { return busy_at_; }
  // How many packet cues have fired.
  [[nodiscard]] std::size_t packets() const { return packets_; }
  [[nodiscard]] u32 lines() const { return lines_; }
  [[nodiscard]] u64 cycle() const { return cycle_; }
  [[nodiscard]] u64 transfers() const { return transfers_; }
  [[nodiscard]] u64 fetch_waits() const { return fetch_waits_; }

 private:
  struct Raise {
    u64 from = 0;
    u64 until = 0;  // 0 holds the line until it is acknowledged
    u8 line = 0;
  };
  static constexpr u64 kNever = ~u64{0};

  void fire_cues(u64 address, unsigned bytes);
  void fire(const Cue& cue);
  bool update_lines();
  void arm_wake();

  const Profile& profile_;
  Checker& checker_;
  Memory memory_;
  const Schedule* schedule_ = nullptr;
  Rng rng_;
  Stalls stalls_;
  std::vector<Transfer>* log_ = nullptr;
  std::size_t next_cue_ = 0;
  std::size_t packets_ = 0;
  u64 cycle_ = 0;
  u64 transfers_ = 0;
  u64 fetch_waits_ = 0;

  std::vector<Raise> raises_;
  u64 next_event_ = kNever;
  u32 held_ = 0;
  u32 lines_ = 0;
  u64 busy_at_ = 0;
  u64 wake_after_ = kNever;
  u32 wakes_ = 0;
  bool waking_ = false;
};

}  // namespace rvscout
