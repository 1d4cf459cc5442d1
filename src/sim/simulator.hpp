// Something that runs programs on the core and judges them: a Verilator model in this process, or
// the user's own simulator through its commands.
#pragma once

#include <functional>
#include <memory>

#include "base/output_folder.hpp"
#include "coverage/model/outcome.hpp"
#include "design/target/target.hpp"

namespace rvscout {

struct Design;

class Simulator {
 public:
  struct Options {
    bool exact_counts = false;
    u64 instruction_limit = 100'000'000;  // for programs that we did not generate
    bool against_spike = false;           // each program is also held against Spike
    u64 cycle_limit = ~u64{0};            // a program that is still running then is cut short
    // For an outside simulator's build, logs and databases, and for a cluster's files. `dir` is within
    // `folder`, which a cluster's job does not have.
    OutputFolder* folder = nullptr;
    fs::path dir;
    bool diagnoses = true;  // a first program that fails, in case the target file is at fault
  };

  struct Facts {
    std::string name;
    fs::path root;         // of the sources, which coverage points name relative to it
    std::string identity;  // changes with the RTL and with how it is built
    std::string notice;    // for the user, before a run
    FieldSet fields;       // of the trace
    std::vector<std::string> idle_inputs;
    // The most programs that shrinking one failure may run, if each is costly however short.
    std::optional<u64> shrink_runs;
    // Null if Verilator is absent or refuses the RTL, and in a cluster's jobs, which do not need it.
    std::shared_ptr<const Design> design;
    SourceLines trace_lines;  // those that only an RVFI macro brings in
  };

  // Builds what the target needs. It must outlive the simulator.
  static std::unique_ptr<Simulator> make(const Target& target, const Options& options);

  // In one of a cluster's jobs: takes up what the run's simulator has built, and `share` has described.
  static std::unique_ptr<Simulator> join(const Target& target, const Options& options, const std::string& shared);

  Simulator(const Target& target, Options options) : target_(target), options_(std::move(options)) {}
  Simulator(const Simulator&) = delete;
  Simulator& operator=(const Simulator&) = delete;
  virtual ~Simulator() = default;

  [[nodiscard]] virtual const Facts& facts() const = 0;
  // The simulator's, and then our functional bins.
  [[nodiscard]] virtual const std::vector<Point>& points() const = 0;

  // The outcome depends on the program alone. It has a single packet unless `by_packet`, or if the
  // simulator reports only at the end. Throws ToolError if it cannot tell how the program went.
  Outcome run(const Program& program, bool by_packet);
  // Puts in `dir` whatever other machines need that is not in the simulator's own folder.
  [[nodiscard]] virtual std::string share(const fs::path& dir) const = 0;

  // Called every few thousand cycles that are simulated in this process.
  virtual void on_progress(const std::function<void()>& /*callback*/) {}
  // The model, if it is in this process.
  [[nodiscard]] virtual class Model* model() { return nullptr; }

 protected:
  virtual Outcome simulate(const Program& program, bool by_packet) = 0;
  [[nodiscard]] const Target& target() const { return target_; }
  [[nodiscard]] const Options& options() const { return options_; }

 private:
  const Target& target_;
  Options options_;
};

}  // namespace rvscout
