// One table of planted faults, through each of the judge's four sources.
#include <regex>

#include "arch/isa/csr.hpp"
#include "capi/rvscout.h"
#include "check/trace/rvfi_text.hpp"
#include "support/planted.hpp"
#include "support/run.hpp"

namespace rvscout {
namespace {

// A trace can show each of these. The empty name is the core with no fault.
const Words faults{"",
                   "DivisionByZeroKeepsItsSign",
                   "BusGetsOtherDataThanRvfiShows",
                   "BusGetsAWiderStore",
                   "RegisterFileDropsAWrite",
                   "InterruptIgnoresMie",
                   "TimerIsNeverTaken",
                   "MipShowsALineThatIsLow",
                   "CyclesIgnoreTheirInhibit",
                   "BusErrorOnAStoreIsLost",
                   "InterruptCancelsARequest",
                   "ResetLeavesAGrant"};

// What follows `start` on its line. Empty if there is no such line.
std::string line_after(const std::string& text, const std::string& start) {
  const std::size_t at = text.find(start);
  return at == std::string::npos ? "" : text.substr(at + start.size(), text.find('\n', at) - at - start.size());
}

// Builds the portable testbench once, with the faults chosen by +faults=N. Returns the commands that run it.
std::string build_outside(const Scratch& scratch) {
  scratch.must({rvscout_path(), "testbench", plant(scratch, {}), "--out", "tb"});
  const std::string wiring =
      std::regex_replace(scratch.read("tb/rvscout_wiring.svh"), std::regex(R"(\.bug_i\(.*\))"), ".bug_i(faults)");
  scratch.write("tb/rvscout_wiring.svh",
                "logic [63:0] faults;\ninitial void'($value$plusargs(\"faults=%d\", faults));\n" + wiring);
  scratch.must(
      {"sh", "-c",
       "cd tb && verilator --cc --exe --build --timing -Wno-fatal -Wno-lint -Wno-style --output-split 0 "
       "-MAKEFLAGS 'OPT_FAST=-O0 OPT_GLOBAL=-O0' --top-module rvscout_tb -f files.f rvscout_main.cpp -o model"});
  return "run = [['{here}/tb/obj_dir/model', '+stimulus={stimulus}', '+trace={trace}', '+faults=MASK'], "
         "['cp', '{trace}', '{here}/trace.txt']]";
}

// Plays the trace as a user's testbench would make its calls. Returns the failure's title.
std::string through_c_interface(const std::string& target, const std::string& program, const std::string& trace) {
  using Kind = RvfiEvent::Kind;
  rvscout_session* session = rvscout_open(target.c_str(), "swarm", 1, RVSCOUT_INTERRUPTS | RVSCOUT_BUS_ERRORS);
  EXPECT_EQ(rvscout_load(session, program.c_str()), 0) << rvscout_error(session);
  RvfiReader reader(trace, "trace");
  int verdict = rvscout_start(session);
  u64 cycles = 0;
  for (RvfiEvent line; verdict == RVSCOUT_RUNNING && reader.next(line);) {
    for (; cycles + (line.kind == Kind::reset ? 0 : 1) < line.cycle; ++cycles) rvscout_tick(session);
    if (line.kind == Kind::reset) rvscout_start(session);
    if (line.kind == Kind::irq) rvscout_set_lines(session, lines_to_version1(line.lines.value));
    if (line.kind == Kind::write) rvscout_write(session, line.address.value, 4, line.data.value, line.mask.value);
    if (line.kind == Kind::retirement) verdict = rvscout_retire(session, line.retirement.values.data(), nullptr);
    // Such a testbench watches the protocol itself, so only the passing on of its title is tested.
    if (line.kind == Kind::protocol) verdict = rvscout_fail(session, std::string(line.text).c_str());
    if (line.kind == Kind::end) rvscout_tick(session);
  }
  rvscout_finish(session);
  std::string title = line_after(rvscout_failure(session), ": ");
  rvscout_close(session);
  return title;
}

TEST(Sources, GiveTheSameVerdictForEachFault) {
  const Scratch scratch;
  const std::string commands = build_outside(scratch);
  scratch.must({rvscout_path(), "gen", "demo", "--out", "."});
  for (const std::string& fault : faults) {
    SCOPED_TRACE(fault);
    const std::string target = plant(scratch, fault.empty() ? Words{} : Words{fault});
    std::string program = scratch / "program_00000.elf";
    if (!fault.empty()) {
      ASSERT_EQ(Ran(scratch, {"run", target, "--strategy", "swarm", "--fail-fast", "--no-diagnosis"}, "found").status,
                1);
      program = scratch / "found/findings/1/program.elf";
    }
    const auto checked = [&](const std::string& simulator) {
      const Ran ran(scratch, {"check", target, program, "--simulator", simulator, "--no-diagnosis"});
      EXPECT_EQ(ran.status, fault.empty() ? 0 : 1) << ran.output;
      return line_after(ran.output, program + ": ");
    };
    const std::string built_in = checked("built-in");
    EXPECT_EQ(built_in.empty(), fault.empty());

    const std::string mask = line_after(read_file(target) + "\n", "bug_i = ");
    EXPECT_EQ(checked(scratch.write("outside.toml", replaced(commands, "MASK", mask))), built_in);

    const Completed from_file = scratch.rvscout({"iss", program, "--target", target, "--check", "trace.txt"});
    EXPECT_EQ(from_file.status, fault.empty() ? 0 : 1) << from_file.output;
    EXPECT_EQ(line_after(from_file.output, "Failed: "), built_in);

    EXPECT_EQ(through_c_interface(target, program, scratch.read("trace.txt")), built_in);
  }
}

}  // namespace
}  // namespace rvscout
