// The measurements that need rvscout's insides. Each command prints one JSON object; speed.py
// runs them beside the peers.
#include <CLI/CLI.hpp>
#include <nlohmann/json.hpp>

#include "coverage/model/tally.hpp"
#include "jobs/pool/pool.hpp"
#include "search/nn/network.hpp"
#include "search/nn/training.hpp"
#include "search/strategy.hpp"
#include "sim/verilator/testbench.hpp"
#include "stock_model.hpp"

namespace rvscout {
namespace {

using Json = nlohmann::json;

// No default was tuned on this seed.
constexpr u64 kSeed = 7001;
constexpr double kLongEnough = 1.5;

template <class Work>
double seconds_of(Work&& work) {
  const auto began = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
}

// `work` returns how much it did.
template <class Work>
double per_second(Work&& work) {
  work();
  double done = 0;
  double seconds = 0;
  while (seconds < kLongEnough) seconds += seconds_of([&] { done += static_cast<double>(work()); });
  return done / seconds;
}

Json measure_generator(const std::string& name, u64 length) {
  const Target target = load_target(name);
  Generator generator(target.profile, target.constraints);
  u64 index = 0;
  return {{"instructions",
           per_second([&] { return generator.generate(Rng::stream(kSeed, index++), length).body_instructions; })}};
}

// Each program is new to the model, and runs once.
Json measure_model(const std::string& isa, u64 length) {
  const Profile profile = Profile::portable(Isa::parse(isa));
  const Constraints constraints = portable_constraints(length);
  Generator generator(profile, constraints);
  Memory memory;
  Hart hart(profile, memory);
  double steps = 0;
  double seconds = 0;
  for (u64 index = 0; seconds < kLongEnough / 4; ++index) {
    const Program& program = generator.generate(Rng::stream(kSeed, index), length);
    seconds += seconds_of([&] {
      memory.clear();
      program.load_into(memory);
      hart.reset();
      for (u64 i = 0; i < program.schedule.steps; ++i) hart.step();
    });
    if (hart.last().accesses.front().address != program.tohost) throw std::logic_error("the program did not end");
    steps += static_cast<double>(program.schedule.steps);
  }
  return {{"instructions", steps / seconds}};
}

Json measure_network(nn::Index batch, const nn::Shape& shape) {
  constexpr nn::Index kSteps = Drafter::kProgramPackets;
  Rng rng(kSeed);
  nn::Network network(shape, rng);
  nn::Adam adam(network.weights.size(), 1e-3F);
  const nn::Matrix inputs = nn::Matrix::Random(kSteps * batch, shape.inputs);
  const nn::Matrix wanted = nn::Matrix::Random(kSteps * batch, shape.outputs);
  nn::Matrix gradient;
  return {{"inference", per_second([&] { return network.forward(inputs, batch).rows(); })},
          {"training", per_second([&] {
             nn::huber(network.forward(inputs, batch), wanted, nn::kHuberDelta, gradient);
             adam.step(network.weights, network.backward(inputs, gradient));
             return inputs.rows();
           })}};
}

// The whole loop with one worker. A `length` of 0 means the programs that `run` makes.
double loop_speed(const Target& target, bool exact, u64 length, u64 cycles, Recording& recording) {
  Model model(build_model(target.rtl, exact ? Flavour::exact : Flavour::fast));
  Testbench testbench(target, model, {exact});
  Generator generator(target.profile, target.constraints);
  Tally tally(testbench.points(), {});
  const auto strategy = make_strategy("swarm", {target.profile, generator.drafter(), tally}, kSeed);
  u64 index = 0;
  const auto run_one = [&] {
    const Program& program =
        length == 0 ? generator.bind(strategy->propose()) : generator.generate(Rng::stream(kSeed, index++), length);
    const Outcome outcome = testbench.run(program, true);
    if (outcome.failure) throw std::logic_error(outcome.failure->title);
    for (const PacketOutcome& packet : outcome.packets) tally.add(packet.hits);
    return outcome.cycles;
  };
  const double speed = per_second(run_one);
  model.record_to(&recording);
  for (u64 recorded = 0; recorded < cycles;) recorded += run_one();
  return speed;
}

Json measure_simulation(const std::string& name, const std::vector<u64>& lengths, const fs::path& dir) {
  constexpr u64 kReplayedCycles = 200'000;
  const Target target = load_target(name);
  obtain_sources(target.rtl);
  Json result{{"build", seconds_of([&] { build_model(target.rtl, Flavour::fast); })}};
  std::optional<StockModel> stock;
  result["stock_build"] = seconds_of([&] { stock.emplace(target.rtl, true, dir / "stock"); });
  const StockModel bare(target.rtl, false, dir / "bare");
  for (const u64 length : lengths) {
    Recording recording;
    Json& row = result["cycles"][std::to_string(length)];
    if (length == 0) row["exact"] = loop_speed(target, true, length, 0, recording);
    row["rvscout"] = loop_speed(target, false, length, kReplayedCycles, recording);
    double cycles = 0;
    for (const Recording::Run& run : recording.runs) cycles += static_cast<double>(run.evaluations - run.unsettled) / 2;
    row["stock"] = cycles / std::min(stock->replay(recording, false), stock->replay(recording, false));
    row["no_coverage"] = cycles / std::min(bare.replay(recording, false), bare.replay(recording, false));
  }
  return result;
}

int measure(int argc, char** argv) {
  CLI::App app;
  std::string what;
  std::string subject;
  std::vector<u64> sizes;
  std::string dir;
  app.add_option("what", what)->required()->check(CLI::IsMember({"generator", "model", "network", "simulation"}));
  app.add_option("--of", subject, "A target, or an ISA for the model");
  app.add_option("--size", sizes, "Program lengths, or the batch, inputs, units and outputs")->required();
  app.add_option("--dir", dir, "For the stock models");
  CLI11_PARSE(app, argc, argv);
  const auto size = [&](std::size_t i) { return static_cast<nn::Index>(sizes.at(i)); };
  const Json result = what == "generator" ? measure_generator(subject, sizes[0])
                      : what == "model"   ? measure_model(subject, sizes[0])
                      : what == "network" ? measure_network(size(0), {size(1), size(2), size(3)})
                                          : measure_simulation(subject, sizes, fs::absolute(dir));
  std::puts(result.dump().c_str());
  return 0;
}

}  // namespace
}  // namespace rvscout

int main(int argc, char** argv) {
  try {
    return rvscout::measure(argc, argv);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
