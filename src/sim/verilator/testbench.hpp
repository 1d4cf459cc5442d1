// Runs programs on a model, and tells the judge what it sees.
#pragma once

#include <functional>

#include "coverage/functional/sampler.hpp"
#include "sim/buses/bus.hpp"
#include "sim/simulator.hpp"
#include "sim/verilator/tracer.hpp"

namespace rvscout {

class Testbench {
 public:
  using Options = Simulator::Options;

  // Both must outlive the testbench. Throws InputError if the target's wiring does not suit the model.
  Testbench(const Target& target, Model& model, const Options& options);

  // The simulator's, and then our functional bins.
  [[nodiscard]] const std::vector<Point>& points() const { return sampler_.points(); }
  [[nodiscard]] FieldSet fields() const { return tracer_->fields(); }

  // The outcome depends on the program alone. Unless `by_packet`, it has a single packet.
  Outcome run(const Program& program, bool by_packet);

  // Runs a program unchecked, until it stores to `tohost` or for `cycles`.
  BusActivity watch(const Program& program, u64 cycles);

  // The simulator's time just before a cycle's rising edge, when its outputs are sampled. Each
  // evaluation takes one unit.
  static constexpr u64 time_of(u64 cycle) { return 2 * cycle + 2; }

  // Called every few thousand cycles.
  void on_progress(std::function<void()> callback) { on_progress_ = std::move(callback); }

 private:
  void set_clock(bool level) const {
    for (const Signal& clock : clocks_) clock.drive(level);
  }
  void eval();
  void start(const Program& program, bool by_packet);
  void power_on();
  void reset();
  void step(bool is_checked);

  const Target& target_;
  Model& model_;
  Options options_;
  std::vector<Signal> clocks_;
  Signal reset_;
  std::vector<std::pair<Signal, u64>> ties_;
  std::vector<std::pair<Signal, u8>> interrupts_;
  std::unique_ptr<Tracer> tracer_;
  Sampler sampler_;
  Judge judge_{target_.profile, &sampler_};
  Host host_{target_.profile, judge_};
  Environment environment_{host_};
  CorePorts ports_{model_};
  std::vector<std::unique_ptr<Bus>> buses_;
  std::function<void()> on_progress_;

  // Of the program that is running.
  const Program* program_ = nullptr;
  u64 cycles_ = 0;
};

}  // namespace rvscout
