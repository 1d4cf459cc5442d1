// Judges one program at a time from what a testbench sees of it, whichever simulator runs it: the
// checker, functional coverage, the packet that each hit belongs to, and the limit on its length.
#pragma once

#include <functional>

#include "coverage/functional/functional.hpp"
#include "coverage/model/outcome.hpp"
#include "design/target/target.hpp"

namespace rvscout {

// Of the instructions that a program may take. `otherwise` is for one that we did not generate.
u64 instruction_limit(const Schedule& schedule, u64 otherwise);

class Referee {
 public:
  // Adds the points that the simulator has hit since it was last asked.
  using Collect = std::function<void(HitSet& hits, std::vector<u64>& counts)>;

  // `points` are the simulator's, and the functional bins follow them. The target must outlive this.
  Referee(const Target& target, FieldSet fields, std::vector<Point> points, Collect collect = {});

  [[nodiscard]] const std::vector<Point>& points() const { return points_; }

  // The program must outlive the check. Unless `by_packet`, its outcome has a single packet.
  void start(const Program& program, bool by_packet, u64 longest);
  // The core will leave reset in `cycle`, perhaps not for the first time.
  void reset(u64 cycle);
  void retire(const Retirement& retirement);
  // For one that the checker has accepted from someone else.
  void count_instruction(const Retirement& retirement, bool was_compared);
  // For an instruction that the core does not report.
  void advance(const Retirement& now);
  // For a core with no trace: runs the model just far enough to make each store that the bus has seen.
  void follow_bus(const Retirement& now);
  // Likewise: the bus has seen the start of this many packets.
  void follow_packets(std::size_t started);
  // Keeps the coverage so far, whatever follows.
  void end_packet();
  // Only a checker that is `done` has a verdict.
  Outcome finish();

  // Bus writes and interrupt lines go straight to it.
  [[nodiscard]] Checker& checker() { return checker_; }
  // The caller keeps its `cycles` up to date.
  [[nodiscard]] Outcome& outcome() { return outcome_; }
  [[nodiscard]] FieldSet fields() const { return fields_; }
  [[nodiscard]] bool is_traced() const { return fields_.has(Field::pc_rdata); }
  [[nodiscard]] u64 limit() const { return limit_; }
  // The cycle after the last instruction, or after reset.
  [[nodiscard]] u64 retired_at() const { return retired_at_; }

 private:
  void add_up_checks();
  void start_packet();
  void find_next_packet();

  FieldSet fields_;
  Checker checker_;
  std::vector<Point> points_;
  Functional functional_;
  Collect collect_;

  // Of the program that is running.
  const Program* program_ = nullptr;
  Outcome outcome_;
  HitSet pending_;  // since the last packet ended
  u64 limit_ = 0;
  u64 executed_ = 0;  // by the model
  u64 retired_at_ = 0;
  u64 packet_began_ = 0;
  std::size_t packet_ = 0;
  std::size_t next_cue_ = 0;
  u64 next_packet_ = 0;  // its address
  u64 unsaved_ = 0;      // retirements in `pending_`
};

}  // namespace rvscout
