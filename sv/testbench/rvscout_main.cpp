// The main program for stand-alone Verilator. That of `--binary` writes no coverage in Verilator 5.006.
#include <cinttypes>
#include <cstdio>
#include <cstring>
#include <fstream>
#include <map>
#include <string>

#include "Vrvscout_tb.h"
#include "verilated.h"
#if VM_COVERAGE
#include "verilated_cov.h"
#endif

// State that reset leaves alone is drawn when the model is made, before the testbench can read the stimulus.
static void choose_start(VerilatedContext& context) {
  const char* path = std::strchr(context.commandArgsPlusMatch("stimulus="), '=');
  std::FILE* file = path != nullptr ? std::fopen(path + 1, "r") : nullptr;
  if (file == nullptr) return;
  std::uint64_t seed = 0;
  unsigned random = 0;
  if (std::fscanf(file, "stimulus 2 seed %" SCNx64 " %x", &seed, &random) == 2 && random != 0) {
    context.randReset(2);
    context.randSeed(static_cast<int>(1 + seed % 0x7fffffff));
  }
  std::fclose(file);
}

static void set_up(VerilatedContext& context, int argc, char** argv) {
  context.threads(1);
  context.commandArgs(argc, argv);
  context.fatalOnError(false);
  context.assertOn(false);
}

#if VM_COVERAGE
using Counts = std::map<std::string, std::uint64_t>;
constexpr const char* kCoverageFile = "coverage.dat";

static void add_counts(VerilatedContext& context, bool with_toggles, Counts& counts) {
  context.coveragep()->forcePerInstance(true);
  context.coveragep()->write(kCoverageFile);
  std::ifstream file(kCoverageFile);
  for (std::string line; std::getline(file, line);) {
    if (line.rfind("C '", 0) != 0 || (!with_toggles && line.find("\2v_toggle/") != std::string::npos)) continue;
    counts[line.substr(0, line.rfind(' '))] += std::stoull(line.substr(line.rfind(' ')));
  }
}

// Some blocks are counted only at time 0. Those counts come from a model that does not start random.
static Counts first_counts(int argc, char** argv) {
  VerilatedContext context;
  set_up(context, argc, argv);
  Vrvscout_tb top(&context);
  top.eval();
  Counts counts;
  add_counts(context, false, counts);
  std::remove(kCoverageFile);
  return counts;
}
#endif

int main(int argc, char** argv) {
#if VM_COVERAGE
  Counts counts = first_counts(argc, argv);
  std::fflush(nullptr);
#endif
  VerilatedContext context;
  set_up(context, argc, argv);
  choose_start(context);
  Vrvscout_tb top(&context);
  const auto advance = [&] {
    if (context.gotFinish() || !top.eventsPending()) return false;
    context.time(top.nextTimeSlot());
    top.eval();
    return true;
  };
  // What the random start causes before the first reset is no failure, and no coverage.
  top.eval();
  while (!top.watching && advance()) continue;
  context.assertOn(true);
#if VM_COVERAGE
  context.coveragep()->zero();
#endif
  while (advance()) continue;
  top.final();
#if VM_COVERAGE
  add_counts(context, true, counts);
  std::ofstream file(kCoverageFile);
  file << "# SystemC::Coverage-3\n";
  for (const auto& point : counts) file << point.first << ' ' << point.second << '\n';
  if (!file.flush()) return 1;
#endif
  return context.gotError() ? 1 : 0;
}
