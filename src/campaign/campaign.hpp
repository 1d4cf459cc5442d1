// The loop: propose, simulate and check, count, learn.
#pragma once

#include <chrono>
#include <functional>

#include "coverage/tally.hpp"
#include "sim/pool.hpp"

namespace rvscout {

// A run ends at the first of these that is set.
struct Budget {
  std::optional<u64> programs;
  std::optional<u64> cycles;
  std::optional<double> seconds;
};

struct Search {
  std::string strategy;
  u64 seed = 1;
  Budget budget;
  // Program n is chosen knowing exactly the programs up to n - window, however many workers run.
  unsigned window = 32;
};

struct Totals {
  u64 programs = 0;
  u64 cycles = 0;
  u64 instructions = 0;
  double seconds = 0;
  u64 code = 0;  // covered points
  u64 functional = 0;
};

// The failures that share a title.
struct Finding {
  Failure failure;  // the first
  fs::path dir;     // within the run's
  u64 count = 0;
  u64 instructions = 0;
  u64 first_cycle = 0;  // of the run
};

class Campaign {
 public:
  struct Options {
    fs::path out;
    unsigned jobs = 1;
    Testbench::Options testbench;
  };
  // Hears of each program once it has been counted. Returns whether to go on.
  using Listener = std::function<bool(const Job&, const Outcome&)>;

  // Builds the model if need be. The target must outlive the campaign.
  Campaign(const Target& target, Options options);

  void search(const Search& search, const Listener& listener);
  // Throws InputError if one of these ELF files could not be checked.
  void validate(const std::vector<std::string>& paths);
  void check(const std::vector<std::string>& paths, const Listener& listener);

  [[nodiscard]] const Target& target() const { return target_; }
  [[nodiscard]] const Options& options() const { return options_; }
  [[nodiscard]] const Built& built() const { return built_; }
  [[nodiscard]] const Model& model() const { return model_; }
  [[nodiscard]] const Testbench& testbench() const { return testbench_; }
  [[nodiscard]] const Tally& tally() const { return tally_; }
  [[nodiscard]] const Totals& totals() const { return totals_; }
  // The totals whenever coverage rose.
  [[nodiscard]] const std::vector<Totals>& curve() const { return curve_; }
  [[nodiscard]] const std::vector<Finding>& findings() const { return findings_; }
  [[nodiscard]] const Unchecked& unchecked() const { return unchecked_; }

 private:
  void count(const Job& job, const Outcome& outcome);
  void add_finding(const Job& job, const Failure& failure);

  const Target& target_;
  Options options_;
  JobLoader loader_;
  Built built_;
  std::chrono::steady_clock::time_point began_ = std::chrono::steady_clock::now();
  Model model_;
  Testbench testbench_;
  Tally tally_;
  Totals totals_;
  std::vector<Totals> curve_;
  std::vector<Finding> findings_;
  Unchecked unchecked_;
};

}  // namespace rvscout
