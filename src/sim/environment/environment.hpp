// The world outside the core: memory, wait states, bus errors and interrupt lines, played from a
// program's schedule. It sees only the buses. It is written in the language of sim/language/language.hpp.
#pragma once

#include "sim/language/language.hpp"

namespace rvscout {
inline namespace RVSCOUT_LANGUAGE {

// Of a bus's data.
struct BusWidth {
  Word bytes = 0;
  unsigned lanes = 1;
};

// One beat. It spans the bytes of the bus's word that holds the address.
struct Transfer {
  Word address = 0;
  Bit write = false;
  Bit fetch = false;
  Bit may_fetch = false;  // the bus does not tell fetches from loads
  Bit address_is_unknown = false;
  Lanes lanes = Lanes();  // of a write. Bytes with no strobe are zero.
};

struct Reply {
  Lanes lanes = Lanes();
  Bit error = false;
};

// For a size that is a power of two.
inline Word aligned(const Word& address, const Word& size) { return address & ~(size - 1); }

class Environment {
 public:
  explicit Environment(Host& host) : host_(host) {}

  // Loads the host's program and starts its schedule, for a core that leaves reset in `cycle`.
  void begin(const Word& cycle);

  // Moves to the next cycle. Returns whether the interrupt lines changed.
  Bit tick() {
    cycle_ += 1;
    Bit changed = false;
    when(cycle_ >= next_event_ || cycle_ - busy_at_ >= wake_after_, [&] { changed = update_lines(); });
    return changed;
  }

  Reply perform(const Transfer& transfer, const BusWidth& width);
  [[nodiscard]] Bit fails(const Transfer& transfer, const BusWidth& width) const;
  // How many wait states a phase of a transfer gets.
  Word draw_waits(const Bit& fetch) {
    const Word odds = pick(fetch, fetch_odds_, data_odds_);
    Word waits = 0;
    when(odds != 0,
         [&] { when(host_.random_below(255) < odds, [&] { waits = 1 + host_.random_below(longest_stall_); }); });
    return waits;
  }
  // Call in each cycle that a transfer waits.
  void wait(const Bit& fetch) {
    busy_at_ = cycle_;
    fetch_waits_ += pick(fetch, 1, 0);
  }

  // `detail` is a format and its values.
  template <class... Detail>
  void report_broken(const std::string& rule, const Detail&... detail) {
    host_.report_broken(cycle_, rule, detail...);
  }
  void report_unknown(const std::string& what) { host_.report_unknown(cycle_, what); }

  [[nodiscard]] const Word& cycle() const { return cycle_; }
  [[nodiscard]] const Word& lines() const { return lines_; }
  [[nodiscard]] const Word& busy_at() const { return busy_at_; }
  [[nodiscard]] const Word& transfers() const { return transfers_; }
  [[nodiscard]] const Word& fetch_waits() const { return fetch_waits_; }
  // How many packet cues have fired.
  [[nodiscard]] const Word& packets() const { return packets_; }

 private:
  static constexpr u64 kNever = ~u64{0};

  void write(const Word& address, const Word& bytes, const Lane& lane);
  void fire_cues(const Word& address, const Word& bytes);
  void fire_next_cue();
  Bit update_lines();
  void arm_wake();

  Host& host_;
  Word cycle_ = named("cycle");
  Word busy_at_ = named("busy_at");
  Word transfers_ = named("transfers");
  Word fetch_waits_ = named("fetch_waits");
  Word lines_ = named("lines");
  Word packets_ = 0;

  // The stalls of the packet that is running.
  Word fetch_odds_ = 0;
  Word data_odds_ = 0;
  Word longest_stall_ = 1;

  Word next_cue_ = 0;
  Word first_live_cue_ = 0;
  WordArray rises_at_;        // by cue that has fired: when it raises its line, or kNever once that is over
  Word next_event_ = kNever;  // no line changes before this cycle, unless it wakes the core
  Word held_ = 0;             // the lines that wait to be acknowledged
  Word wake_after_ = kNever;
  Word wakes_ = 0;
  Bit waking_ = false;
};

}  // namespace RVSCOUT_LANGUAGE
}  // namespace rvscout
