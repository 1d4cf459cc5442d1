#include "run/study/study.hpp"
#include "sim/verilator/build.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "base/error.hpp"
#include "base/text.hpp"
#include "run/loop/searcher.hpp"
#include "run/study/plot.hpp"
#include "run/study/tables.hpp"

namespace rvscout {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Totals, programs, cycles, instructions, seconds, code, functional)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(StudyRun, seed, curve, holes, findings)

namespace {

struct Entrant {
  std::string strategy;
  u64 seeds = 0;
};

std::vector<Entrant> read_entrants(const StudyPlan& plan) {
  const std::vector<std::string> known = strategy_names();
  std::vector<Entrant> entrants;
  for (const std::string& text : plan.strategies) {
    const std::size_t colon = text.find(':');
    const std::string name = text.substr(0, colon);
    const i64 seeds =
        colon == std::string::npos ? static_cast<i64>(plan.seeds) : parse_integer(text.substr(colon + 1)).value_or(0);
    if (std::ranges::count(known, name) == 0)
      throw InputError("--strategies: there is no strategy `{}`{}", name, suggestion(name, known));
    if (seeds < 1) throw InputError("--strategies: `{}`: expected a number of seeds after the colon", text);
    entrants.push_back({name, std::min<u64>(seeds, plan.seeds)});
  }
  if (entrants.size() < 2) throw InputError("--strategies: name at least two");
  return entrants;
}

StudyRun run_once(const Target& target, const std::string& rtl, const Search& search, const StudyPlan& plan,
                  const fs::path& dir) {
  OutputFolder folder(dir);
  RunLoop loop(target, {.folder = &folder,
                        .jobs = plan.jobs,
                        .simulator = {.folder = &folder, .dir = dir / "simulator"},
                        .budget = {.cycles = plan.cycles}});
  const Results& results = loop.results();
  if (results.simulator.identity != rtl) throw InputError("the RTL of {} changed during the study", target.name);
  Searcher(loop, search).run();
  StudyRun run{.seed = search.seed, .curve = results.curve, .findings = results.findings.size()};
  run.curve.push_back(results.totals);
  const Tally& tally = results.tally;
  for (u32 point = 0; point < tally.points().size(); ++point) {
    if (tally.counted(point) && !tally.covered(point))
      run.holes.at(tally.points()[point].is_functional() ? 1 : 0).push_back(point);
  }
  return run;
}

// A run is kept under a name that follows from all that it depends on.
Series run_series(const Target& target, const std::string& rtl, Search search, u64 seeds, const StudyPlan& plan) {
  const std::string build = digest_of_build() + target.digest + rtl;
  Series series{search.strategy};
  fmt::print(stderr, "{}: {}\n", target.name, search.strategy);
  for (; series.runs.size() < seeds; ++search.seed) {
    const std::string key = digest(fmt::format("{} {} {} {} {} {}", build, plan.cycles, plan.jobs, search.window,
                                               search.whole_programs, search.program_cycles.value_or(0)));
    const fs::path dir =
        plan.out / "runs" / fmt::format("{}-{}-{}-{}", target.name, search.strategy, search.seed, key.substr(0, 12));
    make_once(dir, [&](const fs::path& scratch) {
      write_file(scratch / "run.json", nlohmann::json(run_once(target, rtl, search, plan, scratch)).dump());
    });
    series.runs.push_back(nlohmann::json::parse(read_file(dir / "run.json")));
    if (series.runs.back().findings != 0) fmt::print(stderr, "There are findings in {}\n", dir.string());
  }
  return series;
}

TargetResults study_target(const Target& target, const std::vector<Entrant>& entrants, const StudyPlan& plan,
                           OutputFolder& folder) {
  const std::string rtl =
      Simulator::make(target, {.folder = &folder, .dir = plan.out / "simulator" / target.name})->facts().identity;
  TargetResults results{target.name, std::vector<Series>(entrants.size())};
  Search search = plan.search;
  // The first goes last, as its programs may have to match the second's.
  for (std::size_t turn = 1; turn <= entrants.size(); ++turn) {
    const std::size_t i = turn % entrants.size();
    search.strategy = entrants[i].strategy;
    if (i == 0 && plan.equal_programs) {
      search.program_cycles = results.series[1].over_runs(&StudyRun::cycles_a_program).median;
    }
    results.series[i] = run_series(target, rtl, search, entrants[i].seeds, plan);
  }
  return results;
}

}  // namespace

bool run_study(const StudyPlan& plan) {
  const std::vector<Entrant> entrants = read_entrants(plan);
  std::deque<Target> targets;
  for (const std::string& name : plan.targets) {
    const std::string& stem = targets.emplace_back(load_target(name)).name;
    if (std::ranges::count(targets, stem, &Target::name) > 1) throw InputError("two targets are called `{}`", stem);
  }
  OutputFolder folder(plan.out);
  const auto plot_path = [&](const Target& target) { return plan.out / (target.name + ".svg"); };
  for (const Target& target : targets) folder.require_ours(plot_path(target));
  for (const std::string_view file : kTableFiles) folder.require_ours(plan.out / file);
  std::vector<TargetResults> all;
  bool clean = true;
  for (const Target& target : targets) {
    const TargetResults& results = all.emplace_back(study_target(target, entrants, plan, folder));
    folder.write(plot_path(target), plot(results));
    for (const Series& series : results.series) {
      clean &= std::ranges::all_of(series.runs, [](const StudyRun& run) { return run.findings == 0; });
    }
  }
  const std::string markdown = write_tables(all, folder);
  fmt::print("{}\nResults are in {}\n", markdown, plan.out.string());
  return clean;
}

}  // namespace rvscout
