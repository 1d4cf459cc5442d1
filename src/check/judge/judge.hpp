// Turns the events of one program's run into a verdict. Nothing else decides whether a program passed.
#pragma once

#include "check/checker/checker.hpp"
#include "check/judge/aligner.hpp"
#include "check/judge/events.hpp"

namespace rvscout {

struct ProgramLimits {
  u64 instructions = ~u64{0};  // a longer program does not end
  u64 idle_cycles = ~u64{0};   // a core that makes no progress for longer has stopped
  u64 cycles = ~u64{0};        // a program that is still running then is cut short
};

// Of the instructions that a program may take. `otherwise` is for one that we did not generate.
u64 instruction_limit(const Schedule& schedule, u64 otherwise);

// A program has passed if it has no failure and was not cut short.
struct Verdict {
  std::optional<Failure> failure;
  bool cut_short = false;
  bool reached_end = false;  // on the model, whatever its code
  u64 cycles = 0;            // or instructions, if the source has no cycles
  u64 executed = 0;          // the instructions that were accepted, reported or not
  u64 compared = 0;          // those that had a retirement. With no trace, the stores that the bus showed.
  Unchecked unchecked;
};

class Judge {
 public:
  // Follows the instructions that the judge accepts, to take their coverage. `cycles` have passed at each call.
  class Observer {
   public:
    Observer() = default;
    Observer(const Observer&) = delete;
    Observer& operator=(const Observer&) = delete;
    virtual ~Observer() = default;

    // Reset has struck in the middle of the program.
    virtual void restart(u64 cycles) = 0;
    // The instruction at `pc` is about to be checked.
    virtual void approach(u64 pc, u64 cycles) = 0;
    // A core with no trace has begun to fetch this many packets.
    virtual void fetch_packets(std::size_t count, u64 cycles) = 0;
    virtual void accept(const Step& step, const std::optional<Interruption>& before, Moment when, u64 cycles) = 0;
  };

  // Both must outlive the judge.
  explicit Judge(const Profile& profile, Observer* observer = nullptr) : checker_(profile), observer_(observer) {}

  // Forgets the last program. This one must outlive its verdict.
  void start(const Program& program, const Visibility& visibility, const ProgramLimits& limits);

  // Once there is a verdict, only a Fault can change it.
  void take(const event::Reset& reset);
  void take(const event::Preset& preset) { checker_.preset(preset.reg, preset.value); }
  void take(const Retirement& retirement);
  void take(const event::RegisterWritten& write) { aligner_.add(write); }
  void take(const event::Executed& executed);
  void take(const event::Interrupted& interrupted) { aligner_.add(interrupted); }
  void take(const event::BusWrite& write) { checker_.bus_write(write.address, write.data, write.mask, write.cycle); }
  void take(const event::LinesChanged& change) { checker_.set_lines(change.lines, change.cycle); }
  void take(const event::Unknown& unknown);
  void take(const event::Fault& fault) { checker_.fail(fault.kind, fault.title, fault.detail, fault.cycle); }
  void take(const event::Clock& clock);
  void take(const event::Idle& idle);
  void take(const event::End& end);

  // Whether there is a verdict. After an End, there always is.
  [[nodiscard]] bool done() const { return checker_.done() || cut_short_; }
  [[nodiscard]] bool has_failed() const { return checker_.failure().has_value(); }
  // It means nothing until `done`.
  [[nodiscard]] Verdict verdict() const;
  [[nodiscard]] u64 cycles() const { return visibility_.cycles ? cycles_ : executed_; }
  [[nodiscard]] const Profile& profile() const { return checker_.hart().profile(); }
  // The model's, for those who explain a verdict.
  [[nodiscard]] const Step& last_step() const { return checker_.step(); }

 private:
  [[nodiscard]] bool is_running() const { return !done() && !checker_.ended(); }
  void check(const Retirement& retirement, bool was_reported);
  void advance(Moment when);
  void accept(Moment when, bool was_reported);
  void catch_up(u64 pc);
  bool check_omitted();
  void follow_bus(const event::Clock& clock);
  void check_progress(u64 active_at);
  void add_up_checks(Verdict& verdict) const;

  Checker checker_;
  Observer* observer_;
  Aligner aligner_;
  Retirement made_;  // from signals, or for an instruction that the source leaves out

  // Of the program that is running.
  const Program* program_ = nullptr;
  Visibility visibility_;
  ProgramLimits limits_;
  Verdict before_reset_;  // the counts that the checker has forgotten
  bool has_been_reset_ = false;
  bool cut_short_ = false;
  u64 cycles_ = 0;
  u64 executed_ = 0;
  u64 compared_ = 0;
  u64 unreported_ = 0;
  u64 omitted_in_a_row_ = 0;
  u64 retired_at_ = 0;  // the cycle of the last instruction, or of reset
};

inline void Judge::take(const event::Clock& clock) {
  if (!visibility_.is_traced()) return follow_bus(clock);
  cycles_ = clock.cycles;
  check_progress(retired_at_);
}

inline void Judge::check_progress(u64 active_at) {
  const u64 idle = cycles_ - std::min(active_at, cycles_);
  if (idle > limits_.idle_cycles && !done()) [[unlikely]]
    checker_.time_out(idle, cycles_);
  if (cycles_ >= limits_.cycles && !done()) [[unlikely]]
    cut_short_ = true;
}

}  // namespace rvscout
