#include "run/loop/results.hpp"

#include "coverage/formats/baseline.hpp"

namespace rvscout {

Tally empty_tally(const Target& target, const Simulator& simulator) {
  return {simulator.points(), apply_scope(target.scope, simulator.points(), target.rtl.top, simulator.facts().root,
                                          simulator.facts().trace_lines)};
}

Results::Results(const Target& of_target, const RunOptions& with_options, const Simulator& on_simulator,
                 const Triage& triage)
    : target(of_target),
      options(with_options),
      simulator(on_simulator.facts()),
      findings(triage.findings()),
      tally(empty_tally(target, on_simulator)) {
  unchecked.waived.resize(target.profile.waivers.size());
  if (options.resumes) return;
  for (const std::string& path : options.baselines) tally.add_baseline(read_baseline(path, tally.points()));
}

void Results::count(const Job& job, const Outcome& outcome) {
  u32 fresh = 0;
  for (const PacketOutcome& packet : outcome.packets) fresh += tally.add(packet.hits);
  tally.add_exact(outcome.counts);
  unchecked += outcome.unchecked;
  if (fresh != 0) kept.add(job, outcome, totals.programs);
  ++totals.programs;
  totals.cycles += outcome.cycles;
  totals.instructions += outcome.instructions;
  totals.code = tally.code().covered;
  totals.functional = tally.functional().covered;
  if (fresh != 0) curve.push_back(totals);
}

u64 Results::late_points() const {
  const auto half = std::ranges::upper_bound(curve, totals.cycles / 2, {}, &Totals::cycles);
  const u64 by_then = half == curve.begin() ? tally.baseline() : half[-1].code + half[-1].functional;
  return totals.code + totals.functional - by_then;
}

bool Results::has_run_dry() const {
  constexpr u64 kFewestPrograms = 2000;
  constexpr u64 kPointsForEachLate = 1000;
  const auto is_late = [&](const Finding& finding) { return finding.first_cycle > totals.cycles / 2; };
  return totals.programs >= kFewestPrograms && late_points() * kPointsForEachLate <= totals.code + totals.functional &&
         std::ranges::none_of(findings, is_late);
}

}  // namespace rvscout
