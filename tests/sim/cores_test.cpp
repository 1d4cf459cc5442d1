// The built-in targets, with and without their traces.
#include "arch/program/elf.hpp"
#include "base/text.hpp"
#include "design/target/target.hpp"
#include "support/run.hpp"

namespace rvscout {
namespace {

class BuiltIn : public testing::TestWithParam<std::string> {};
INSTANTIATE_TEST_SUITE_P(Core, BuiltIn, testing::Values("ibex", "cv32e40p", "vexriscv", "serv"), name_of);

TEST_P(BuiltIn, RaisesNoFalseAlarm) {
  const Scratch scratch;
  const Ran ran(scratch, {"run", GetParam(), "--strategy", "swarm", "--programs", "300"});
  EXPECT_EQ(ran.status, 0) << ran.output;
  EXPECT_GT(ran.summary["instructions"], 100'000);
  if (!load_target(GetParam()).profile.debug) return;
  for (const char* hit : {"halt request machine alu\n", "halt step machine load\n", "halt trigger machine alu_imm\n"}) {
    EXPECT_THAT(scratch.read("out/holes.txt"), Not(HasSubstr(hit)));
    EXPECT_THAT(covered_points(scratch), testing::Contains(HasSubstr(trimmed(hit)))) << "it must exist";
  }
}

TEST_P(BuiltIn, RaisesNoFalseAlarmUnderScout) {
  const Scratch scratch;
  const Ran ran(scratch, {"run", GetParam(), "--cycles", "1000000"});
  EXPECT_EQ(ran.status, 0) << ran.output;
}

TEST(Core, ALoadMayBePassedByInstructionsThatWriteNothing) {
  const Scratch scratch;
  Program program = read_elf(scratch.link("a", "la a1, scratch\nlw a0, 0(a1)\n.rept 12\nbne a1, a1, .\n.endr"));
  program.schedule.cues = {{Cue::Kind::packet, program.entry, {0, 255, 200}}};
  write_elf(program, Isa::parse("rv32imc"), scratch / "slow.elf");
  const Ran ran(scratch, {"check", "cv32e40p", "slow.elf"});
  EXPECT_EQ(ran.status, 0) << ran.output;
  EXPECT_GT(ran.summary["cycles"], 100);
}

TEST(Core, AProgramMayRepeatItsLastStoreForEver) {
  const Scratch scratch;
  const Ran ran(scratch,
                {"check", "vexriscv", scratch.link("a", "li a0, 1\nla a1, tohost\n1: sw a0, 0(a1)\nj 1b", "rv32im")});
  EXPECT_EQ(ran.status, 0) << ran.output;
}

class Soaked : public BuiltIn {};
INSTANTIATE_TEST_SUITE_P(LongCore, Soaked,
                         testing::Values("picorv32", "ibex", "ibex-max", "cv32e40p", "vexriscv", "serv"), name_of);

TEST_P(Soaked, RaisesNoFalseAlarmInTenMillionInstructions) {
  const Scratch scratch;
  const std::string programs = GetParam() == "serv"       ? "2000"
                               : GetParam() == "picorv32" ? "20000"
                               : GetParam() == "vexriscv" ? "11500"
                                                          : "9500";
  const Ran ran(scratch, {"run", GetParam(), "--strategy", "swarm", "--seed", "202", "--programs", programs});
  fmt::print("{}", ran.output);
  EXPECT_EQ(ran.status, 0);
  EXPECT_GT(ran.summary["instructions"], GetParam() == "serv" ? 1'000'000 : 10'000'000);
}

class Untraced : public BuiltIn {};
INSTANTIATE_TEST_SUITE_P(Core, Untraced, testing::Values("demo", "vexriscv"), name_of);
INSTANTIATE_TEST_SUITE_P(LongCore, Untraced, testing::Values("cv32e40p"), name_of);

TEST_P(Untraced, RaisesNoFalseAlarm) {
  const Scratch scratch;
  const Ran ran(scratch, {"run", scratch.write("a.toml", fmt::format("extends = '{}'\ntrace = false", GetParam())),
                          "--programs", "500"});
  EXPECT_EQ(ran.status, 0) << ran.output;
  EXPECT_THAT(ran.output, HasSubstr("with no trace"));
}

TEST(Core, AWrongResultIsFoundThroughSignalsAndThroughTheBusAlone) {
  const Scratch scratch;
  // `sra` becomes `srl`.
  const std::string source = read_file(obtain_sources(load_target("vexriscv").rtl) / "VexRiscv_Full.v");
  scratch.write("VexRiscv_Full.v", replaced(source, "&& execute_FullBarrelShifterPlugin_reversed[31])", "&& 1'b0)"));
  const Ran traced(scratch, {"run", "vexriscv", "--source-dir", ".", "--programs", "50"});
  EXPECT_THAT(traced.findings(), testing::ElementsAre(testing::MatchesRegex("mismatch: srai?: wrong rd_wdata")));
  const Ran untraced(scratch, {"run", scratch.write("a.toml", "extends = 'vexriscv'\ntrace = false"), "--source-dir",
                               ".", "--programs", "50"});
  EXPECT_THAT(untraced.findings(), testing::Contains(HasSubstr("wrong bus write")));
}

}  // namespace
}  // namespace rvscout
