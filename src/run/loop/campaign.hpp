// The loop: propose, simulate and check, count, learn.
#pragma once

#include <chrono>
#include <deque>
#include <functional>

#include "base/output_folder.hpp"
#include "run/findings/triage.hpp"
#include "run/loop/corpus.hpp"
#include "run/store/store.hpp"
#include "run/suite/suite.hpp"
#include "search/strategy.hpp"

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

// The few programs that hold a run's coverage.
struct Witnesses {
  static constexpr std::string_view kFolder = "kept";
  static constexpr u32 kNone = ~0U;
  struct Kept {
    std::string path;  // of its ELF file: within the run's folder, or as it was named to `check`
    const Job* job = nullptr;
  };
  std::vector<Kept> programs;
  // By point: the first of them that hits it. kNone if the point is excluded, or if none does.
  std::vector<u32> of_point;
};

class Campaign {
 public:
  struct Options {
    OutputFolder* folder = nullptr;  // for the findings. Without one, they are not written.
    unsigned jobs = 1;
    Simulator::Options simulator;
    Cluster cluster;
    Budget budget;
    std::vector<std::string> baselines;
    bool resumes = false;  // and so gets what the baselines cover from its checkpoint
  };
  // Hears of each program once it has been counted.
  using Listener = std::function<void(const Job&, const Outcome&)>;

  // Builds the model if need be. The target must outlive the campaign.
  Campaign(const Target& target, Options options);

  // `pause` is called for each program, and several times a second while one takes long. The
  // campaign's state is whole then. Once it has returned false, the campaign soon stops; a failure
  // that was being shrunk is counted as it stands, so that no later snapshot is fit to go on from.
  void on_pause(Pause pause) { listening_ = std::move(pause); }

  // Whether the time budget ran out some time ago, so that the campaign stops after this pause.
  [[nodiscard]] bool is_overdue() const { return overdue_; }

  // A search starts with one of these two. With an earlier run, its programs come first, and then
  // its model goes on.
  void start(const Search& search, const Stored* earlier);
  // Also brings the findings' folders back to the checkpoint. Throws InputError if the RTL has changed.
  void restore(const Search& search, Checkpoint checkpoint);
  void search(const Listener& listener);
  // Of a search. It refers to the campaign, which must not go on before it has been written.
  [[nodiscard]] Snapshot snapshot();

  // Runs the jobs in order, as far as the budget goes.
  void check(const std::vector<Job>& jobs, const Listener& listener);
  [[nodiscard]] Suite distil(const Stored& run, const std::function<void(std::size_t, std::size_t)>& progress);

  [[nodiscard]] const Target& target() const { return target_; }
  [[nodiscard]] const Options& options() const { return options_; }
  [[nodiscard]] OutputFolder& folder() const { return *options_.folder; }
  // Whether a search spent its budget or ended by its own rule, or a check ran every program.
  [[nodiscard]] bool is_complete() const { return complete_; }
  // Whether time ran out on a program that had taken far longer than any other, and so may never end.
  [[nodiscard]] bool has_stalled() const { return stalled_; }
  // Whether every retirement was compared.
  [[nodiscard]] bool is_traced() const { return simulator().fields.has(Field::pc_rdata) && unchecked_.unrecorded == 0; }
  [[nodiscard]] const Simulator::Facts& simulator() const { return simulator_->facts(); }
  [[nodiscard]] JobLoader& loader() { return loader_; }
  [[nodiscard]] const Tally& tally() const { return tally_; }
  [[nodiscard]] const Totals& totals() const { return totals_; }
  // The totals whenever coverage rose.
  [[nodiscard]] const std::vector<Totals>& curve() const { return curve_; }
  [[nodiscard]] const std::vector<Finding>& findings() const { return triage_.findings(); }
  [[nodiscard]] const Unchecked& unchecked() const { return unchecked_; }
  // What the strategy chose and how well it predicted, over at most 64 spans. Empty for `check`.
  [[nodiscard]] const std::vector<Insight>& insights() const { return insights_.spans(); }
  [[nodiscard]] Witnesses witnesses() const;
  // The cycles that the run had behind it when it was last resumed.
  [[nodiscard]] u64 resumed_at_cycle() const { return resumed_at_cycle_; }
  // Rises with each simulation whose result a snapshot would hold.
  [[nodiscard]] u64 work_done() const { return totals_.programs + triage_.runs(); }

  // The points that were first hit in the later half of the cycles. As many cycles again would
  // most likely bring fewer.
  [[nodiscard]] u64 late_points() const;
  [[nodiscard]] bool has_run_dry() const;
  // Of an earlier run: those that are no longer legal on the target.
  [[nodiscard]] u64 unsuited_programs() const { return unsuited_; }

  // For `snapshot` and `restore`.
  template <class Archive>
  void serialize(Archive& archive);

 private:
  [[nodiscard]] u64 programs_left() const;
  [[nodiscard]] bool spent() const;
  [[nodiscard]] std::unique_ptr<Queue> open(u64 most_workers);
  [[nodiscard]] std::unique_ptr<Strategy> new_strategy() const;
  [[nodiscard]] std::string rtl_identity() const;
  void read_clock();
  void check_deadline();
  bool pause();
  void propose_and_run(const Listener& listener);
  void run_pending(const Listener& listener);
  void send(Queue& queue, std::size_t room);
  void receive(Queue& queue, const Listener& listener);
  void count(const Job& job, const Outcome& outcome);

  const Target& target_;
  Options options_;
  JobLoader loader_;
  std::unique_ptr<Simulator> simulator_;
  std::chrono::steady_clock::time_point began_ = std::chrono::steady_clock::now();
  double seconds_before_ = 0;  // this process
  Pause listening_;
  const Pause pause_ = [this] { return pause(); };
  bool stopped_ = false;
  bool overdue_ = false;
  bool complete_ = false;
  bool stalled_ = false;
  // The next program is known to fail. A run that was stopped while it shrank that failure must
  // report it when it is resumed, whatever budget it has left.
  bool examining_ = false;
  struct Wait {
    Queue* queue = nullptr;
    double since = 0;
  };
  std::optional<Wait> wait_;  // for the next program's outcome
  double longest_wait_ = 0;
  Tally tally_;
  Corpus corpus_{tally_};
  Triage triage_{*simulator_, loader_, pause_};
  // The programs that come next, of which the queue has the first.
  std::deque<Job> pending_;
  Search search_;
  u64 seed_ = 0;
  SavedModel inherited_;                // from an earlier run, until its programs have run
  std::unique_ptr<Strategy> strategy_;  // from then on
  Rng steering_;
  Insights insights_;
  Totals totals_;
  std::vector<Totals> curve_;
  Unchecked unchecked_;
  u64 unsuited_ = 0;
  u64 snapshots_ = 0;
  u64 resumed_at_cycle_ = 0;
};

}  // namespace rvscout
