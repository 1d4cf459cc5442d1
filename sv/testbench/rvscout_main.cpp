// The main program for stand-alone Verilator. That of `--binary` writes no coverage in Verilator 5.006.
#include <cinttypes>
#include <cstdio>
#include <cstring>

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
  if (std::fscanf(file, "stimulus 1 seed %" SCNx64 " %x", &seed, &random) == 2 && random != 0) {
    context.randReset(2);
    context.randSeed(static_cast<int>(1 + seed % 0x7fffffff));
  }
  std::fclose(file);
}

int main(int argc, char** argv) {
  VerilatedContext context;
  context.threads(1);
  context.commandArgs(argc, argv);
  context.fatalOnError(false);
  context.assertOn(false);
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
  context.coveragep()->forcePerInstance(true);
  context.coveragep()->write("coverage.dat");
#endif
  return context.gotError() ? 1 : 0;
}
