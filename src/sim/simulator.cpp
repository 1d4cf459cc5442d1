#include "sim/simulator.hpp"

#include "base/bytes.hpp"
#include "check/trace/spike.hpp"
#include "sim/external/external.hpp"
#include "sim/verilator/testbench.hpp"

namespace rvscout {
namespace {

class Verilated final : public Simulator {
 public:
  Verilated(const Target& target, const Options& options, const Built& built)
      : Simulator(target, options),
        built_(built),
        model_(built),
        testbench_(target, model_, options),
        facts_{
            built.verilator,
            built.root,
            built.library.parent_path().filename() / built.library.stem() / digest_of_data(),
            built.slow_because.empty() ? "" : "Using Verilator's own counters, which are slower: " + built.slow_because,
            testbench_.fields(),
            model_.idle_inputs(),
            std::nullopt,
            built.elaboration.design,
            built.elaboration.trace_lines} {}

  [[nodiscard]] const Facts& facts() const override { return facts_; }
  [[nodiscard]] const std::vector<Point>& points() const override { return testbench_.points(); }
  void on_progress(const std::function<void()>& callback) override { testbench_.on_progress(callback); }
  [[nodiscard]] Model* model() override { return &model_; }

  // With a copy of the model, a job needs neither Verilator nor the cache.
  [[nodiscard]] std::string share(const fs::path& dir) const override {
    const fs::path copy = dir / built_.library.filename();
    fs::copy_file(built_.library, copy);
    return to_bytes(copy.string(), built_.root.string(), built_.verilator, model_.data());
  }

 private:
  // A memory may be loaded during reset, from a file whose name is put together then.
  std::string digest_of_data() {
    if (model_.data().is_used()) testbench_.watch(Program{}, 0);
    return model_.data().digest();
  }

  Outcome simulate(const Program& program, bool by_packet) override { return testbench_.run(program, by_packet); }

  Built built_;
  Model model_;
  Testbench testbench_;
  Facts facts_;
};

}  // namespace

std::unique_ptr<Simulator> Simulator::make(const Target& target, const Options& options) {
  if (target.commands) return make_outside(target, options);
  return std::make_unique<Verilated>(target, options,
                                     build_model(target.rtl, options.exact_counts ? Flavour::exact : Flavour::fast));
}

std::unique_ptr<Simulator> Simulator::join(const Target& target, const Options& options, const std::string& shared) {
  if (target.commands) return join_outside(target, options, shared);
  std::string library;
  std::string root;
  Built built;
  from_bytes(shared, library, root, built.verilator, built.data);
  built.library = library;
  built.root = root;
  return std::make_unique<Verilated>(target, options, built);
}

Outcome Simulator::run(const Program& program, bool by_packet) {
  Outcome outcome = simulate(program, by_packet);
  if (!options_.against_spike || outcome.failure || outcome.cut_short) return outcome;
  SpikeVerdict verdict = check_against_spike(target_.profile, program, options_.instruction_limit);
  outcome.unchecked.without_spike = verdict.instructions - std::min(verdict.instructions, verdict.compared);
  outcome.failure = std::move(verdict.failure);
  return outcome;
}

}  // namespace rvscout
