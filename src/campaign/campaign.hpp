// The loop: propose, simulate and check, count, learn.
#pragma once

#include <chrono>
#include <functional>

#include "campaign/corpus.hpp"
#include "campaign/store.hpp"
#include "campaign/suite.hpp"
#include "campaign/triage.hpp"
#include "strategy/strategy.hpp"

namespace rvscout {

// A run ends at the first of these that is set. If none is, it ends when little is left to find.
struct Budget {
  std::optional<u64> programs;
  std::optional<u64> cycles;
  std::optional<double> seconds;
  bool until_finding = false;

  [[nodiscard]] bool is_open() const { return !programs && !cycles && !seconds; }
};

struct Search {
  std::string strategy;
  u64 seed = 1;
  // Program n is chosen knowing exactly the programs up to n - window, however many workers run.
  unsigned window = 16;
  bool whole_programs = false;        // the strategy gets one sample of coverage for each
  std::optional<u64> program_cycles;  // about how long `scout` makes each
};

struct Totals {
  u64 programs = 0;
  u64 cycles = 0;
  u64 instructions = 0;
  double seconds = 0;
  u64 code = 0;  // covered points
  u64 functional = 0;
};

class Campaign {
 public:
  struct Options {
    fs::path out;
    unsigned jobs = 1;
    Simulator::Options simulator;
    Cluster cluster;
    Budget budget;
    std::vector<std::string> baselines;
    bool diagnoses = true;  // a first program that fails, in case the target file is at fault
  };
  // Hears of each program once it has been counted. Returns whether to go on.
  using Listener = std::function<bool(const Job&, const Outcome&)>;

  // Builds the model if need be. The target must outlive the campaign.
  Campaign(const Target& target, Options options);

  // With an earlier run, its programs come first, and then its model goes on.
  void search(const Search& search, const Stored* earlier, const Listener& listener);
  // Runs the jobs in order, as far as the budget goes. Returns whether the run may go on.
  bool check(const std::vector<Job>& jobs, const Listener& listener);
  [[nodiscard]] Suite distil(const Stored& run, const std::function<void(std::size_t, std::size_t)>& progress);
  // Of a search.
  [[nodiscard]] Stored stored(const Search& search);

  [[nodiscard]] const Target& target() const { return target_; }
  [[nodiscard]] const Options& options() const { return options_; }
  [[nodiscard]] const Simulator::Facts& simulator() const { return simulator_->facts(); }
  [[nodiscard]] JobLoader& loader() { return loader_; }
  [[nodiscard]] const Tally& tally() const { return tally_; }
  [[nodiscard]] const Totals& totals() const { return totals_; }
  // The totals whenever coverage rose.
  [[nodiscard]] const std::vector<Totals>& curve() const { return curve_; }
  [[nodiscard]] const std::vector<Finding>& findings() const { return triage_.findings(); }
  [[nodiscard]] const Unchecked& unchecked() const { return unchecked_; }

  // The points that were first hit in the later half of the cycles. As many cycles again would
  // most likely bring fewer.
  [[nodiscard]] u64 late_points() const;
  [[nodiscard]] bool has_run_dry() const;
  // Of an earlier run: those that are no longer legal on the target.
  [[nodiscard]] u64 unsuited_programs() const { return unsuited_; }

 private:
  [[nodiscard]] bool spent() const;
  [[nodiscard]] std::unique_ptr<Queue> open(u64 most_workers);
  void count(const Job& job, const Outcome& outcome);

  const Target& target_;
  Options options_;
  JobLoader loader_;
  std::unique_ptr<Simulator> simulator_;
  std::chrono::steady_clock::time_point began_ = std::chrono::steady_clock::now();
  Tally tally_;
  Corpus corpus_{tally_};
  Triage triage_{*simulator_, loader_};
  std::unique_ptr<Strategy> strategy_;
  Totals totals_;
  std::vector<Totals> curve_;
  Unchecked unchecked_;
  u64 unsuited_ = 0;
};

}  // namespace rvscout
