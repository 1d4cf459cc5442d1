// All that a run has found so far. Reports are made from this alone.
#pragma once

#include "run/findings/triage.hpp"
#include "run/loop/kept_programs.hpp"
#include "run/loop/options.hpp"
#include "search/insights.hpp"

namespace rvscout {

struct Totals {
  u64 programs = 0;
  u64 cycles = 0;
  u64 instructions = 0;
  double seconds = 0;
  u64 code = 0;  // covered points
  u64 functional = 0;
};

// With the simulator's points, less those that the target leaves out.
Tally empty_tally(const Target& target, const Simulator& simulator);

struct Results {
  // All must outlive the results.
  Results(const Target& of_target, const RunOptions& with_options, const Simulator& on_simulator, const Triage& triage);
  Results(const Results&) = delete;
  Results& operator=(const Results&) = delete;
  ~Results() = default;

  // Adds a program that has a verdict.
  void count(const Job& job, const Outcome& outcome);

  [[nodiscard]] OutputFolder& folder() const { return *options.folder; }
  // Whether every retirement was compared.
  [[nodiscard]] bool is_traced() const { return simulator.fields.has(Field::pc_rdata) && unchecked.unrecorded == 0; }
  // The points that were first hit in the later half of the cycles. As many cycles again would
  // most likely bring fewer.
  [[nodiscard]] u64 late_points() const;
  [[nodiscard]] bool has_run_dry() const;

  const Target& target;
  const RunOptions& options;
  const Simulator::Facts& simulator;
  const std::vector<Finding>& findings;

  Tally tally;
  KeptPrograms kept{tally};
  Totals totals;
  std::vector<Totals> curve;  // the totals whenever coverage rose
  Unchecked unchecked;
  // Whether a search spent its budget or ended by its own rule, or a check ran every program.
  bool is_complete = false;

  // These are a search's.
  Insights insights;
  u64 unsuited_programs = 0;  // of an earlier run: those that are no longer legal on the target
  u64 resumed_at_cycle = 0;   // the cycles that the run had behind it when it was last resumed
};

}  // namespace rvscout
