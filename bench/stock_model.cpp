#include "stock_model.hpp"

#include "base/error.hpp"
#include "design/netlist/design.hpp"

namespace rvscout {
namespace {

// Like rvscout, it drops what the random power-on state hits.
constexpr std::string_view kMain = R"(
#include <chrono>
#include <cstring>
#include <fstream>
#include <iostream>
#include "Vtop.h"
int main(int argc, char**) {
  std::ifstream file("pins", std::ios::binary);
  std::chrono::duration<double> spent{};
  long seed, evaluations, unsettled, size;
  for (int run = 0; file >> seed >> evaluations >> unsettled >> size && file.get(); ++run) {
    std::string pins(size, 0);
    file.read(&pins[0], size);
    VerilatedContext context;
    context.threads(1);
    context.commandArgs(0, static_cast<const char**>(nullptr));
    context.randReset(seed != 0 ? 2 : 0);
    context.randSeed(seed);
    context.assertOn(false);
    Vtop top(&context, "TOP");
    const char* next = pins.data();
    auto began = std::chrono::steady_clock::now();
    for (long i = 0; i < evaluations; ++i) {
      if (i == unsettled) {
#if VM_COVERAGE
        context.coveragep()->zero();
#endif
        context.assertOn(true);
        began = std::chrono::steady_clock::now();
      }
#define INPUT(port) std::memcpy(&top.port, next, sizeof top.port), next += sizeof top.port;
#include "inputs.inc"
      context.timeInc(1);
      top.eval();
    }
    spent += std::chrono::steady_clock::now() - began;
#if VM_COVERAGE
    context.coveragep()->forcePerInstance(true);
    if (argc > 1) context.coveragep()->write((std::to_string(run) + ".dat").c_str());
#endif
  }
  std::cerr << "seconds " << spent.count();
}
)";

std::string must_run(const std::vector<std::string>& command, const fs::path& dir) {
  const Completed done = run_process(command, dir);
  if (done.status != 0) throw ToolError("{} failed:\n{}", command[0], done.output);
  return done.output;
}

}  // namespace

StockModel::StockModel(const Rtl& rtl, bool coverage, fs::path dir) : dir_(std::move(dir)) {
  write_file(dir_ / "main.cpp", kMain);
  std::vector<std::string> command = verilator_command(rtl, coverage);
  command.insert(command.end(), {"--Mdir", dir_.string(), "--exe", (dir_ / "main.cpp").string()});
  must_run(command, obtain_sources(rtl));
  std::string inputs;
  const Elaboration elaboration = elaborate(rtl, obtain_sources(rtl), verilator_version());
  if (!elaboration.design) throw ToolError("{}", elaboration.problem);
  std::vector<Design::Net> nets = elaboration.design->top().nets;
  std::ranges::sort(nets, {}, &Design::Net::name);
  const std::string header = read_file(dir_ / "Vtop.h");
  for (const Design::Net& net : nets) {
    if (net.direction != Design::Net::Direction::input && net.direction != Design::Net::Direction::inout) continue;
    inputs += fmt::format("INPUT({})\n", member_of(net.symbol, header));
  }
  write_file(dir_ / "inputs.inc", inputs);
  must_run({"make", "-f", "Vtop.mk", fmt::format("-j{}", processor_count()), "OPT_FAST=-O2 -march=native",
            "OBJCACHE=", "CXX=g++", "LINK=g++", "AR=ar"},
           dir_);
}

double StockModel::replay(const Recording& recording, bool write_coverage) const {
  std::string pins;
  for (const Recording::Run& run : recording.runs) {
    pins += fmt::format("{} {} {} {}\n{}", run.seed, run.evaluations, run.unsettled, run.inputs.size(), run.inputs);
  }
  write_file(dir_ / "pins", pins);
  std::vector<std::string> command{(dir_ / "Vtop").string()};
  if (write_coverage) command.emplace_back("write");
  const std::string output = must_run(command, dir_);
  return std::stod(output.substr(output.rfind(' ')));
}

}  // namespace rvscout
