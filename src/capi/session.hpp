// What lies behind the C interface: programs, their check and their coverage, for a testbench that
// we do not run. Calls that are out of order throw InputError, and change nothing.
#pragma once

#include "check/judge/judge.hpp"
#include "coverage/functional/sampler.hpp"
#include "jobs/queue.hpp"
#include "search/strategy.hpp"
#include "sim/environment/environment.hpp"

namespace rvscout {

class Session {
 public:
  // In the order of their bits in the C interface.
  enum class Feature : u8 { waits, interrupts, bus_errors, resets, player, no_bus_writes };
  using Features = EnumSet<Feature>;
  enum class Verdict : u8 { running, passed, failed };

  Session(const std::string& target, std::string strategy, u64 seed, Features features);

  void omit(Field field);
  std::size_t add_point(const std::string& name);

  void next();
  void load(const std::string& path);
  [[nodiscard]] const Program& program() const;
  [[nodiscard]] const std::vector<Segment>& segments();
  [[nodiscard]] const Profile& profile() const { return target_.profile; }

  Verdict start();
  Verdict retire(Rvfi values, const Rvfi& unknown);
  Verdict set_lines(LineSet lines);
  Verdict fail(const std::string& title);
  Verdict tick();
  Verdict finish();
  [[nodiscard]] std::string failure();

  // Returns whether the bus fails it.
  bool write(u64 address, unsigned bytes, Lane lane);
  void wait(bool fetch);
  [[nodiscard]] Environment& player();
  [[nodiscard]] bool reset_due();

  void hit(std::size_t point);
  [[nodiscard]] const Tally& tally() { return parts().tally; }
  [[nodiscard]] std::string summary();

 private:
  enum class Stage : u8 { no_program, taken_up, started, finished };

  // What can be made only when the fields and the points are known.
  struct Parts {
    explicit Parts(Session& session);
    Sampler sampler;
    Judge judge;
    Host host;
    Environment environment{host};
    Tally tally;
    std::unique_ptr<Strategy> strategy;
  };

  Parts& parts();
  Parts& running();
  void require_open_settings() const;
  void require_finished() const;
  void take_up(Program program, std::optional<Draft> draft);
  [[nodiscard]] Verdict verdict();
  // Counted as our own testbench does, from 1.
  [[nodiscard]] u64 cycle() { return parts().judge.cycles() + 1; }
  [[nodiscard]] std::string untested() const;

  Features features_;
  Target target_;
  Target playable_;  // without what the testbench does not play
  JobLoader loader_{playable_};
  std::string strategy_name_;
  u64 seed_;
  FieldSet omitted_;
  std::vector<Point> own_points_;
  std::unique_ptr<Parts> parts_;

  Stage stage_ = Stage::no_program;
  Program program_;
  std::optional<Draft> draft_;
  std::vector<Segment> segments_;
  HitSet own_hits_;  // since the last packet ended
  LineSet lines_ = 0;
  bool was_reset_ = false;
  Retirement retirement_;

  u64 programs_ = 0;
  u64 failures_ = 0;
  u64 instructions_ = 0;
  u64 cycles_ = 0;
  Unchecked unchecked_;
};

}  // namespace rvscout
