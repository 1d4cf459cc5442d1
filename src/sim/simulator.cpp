#include "sim/simulator.hpp"

#include "sim/testbench.hpp"

namespace rvscout {
namespace {

class Verilated final : public Simulator {
 public:
  Verilated(const Target& target, const Options& options, const Built& built)
      : model_(built),
        testbench_(target, model_, options),
        facts_{
            built.verilator,
            built.root,
            built.library.parent_path().filename() / built.library.stem(),
            built.slow_because.empty() ? "" : "Using Verilator's own counters, which are slower: " + built.slow_because,
            testbench_.fields(),
            model_.idle_inputs()} {}

  [[nodiscard]] const Facts& facts() const override { return facts_; }
  [[nodiscard]] const std::vector<Point>& points() const override { return testbench_.points(); }
  Outcome run(const Program& program, bool by_packet) override { return testbench_.run(program, by_packet); }
  void on_progress(const std::function<void()>& callback) override { testbench_.on_progress(callback); }
  [[nodiscard]] Model* model() override { return &model_; }

 private:
  Model model_;
  Testbench testbench_;
  Facts facts_;
};

}  // namespace

std::unique_ptr<Simulator> Simulator::make(const Target& target, const Options& options) {
  return std::make_unique<Verilated>(target, options,
                                     build_model(target.rtl, options.exact_counts ? Flavour::exact : Flavour::fast));
}

}  // namespace rvscout
