#include "support/run.hpp"

#include <regex>

#include "design/target/target.hpp"
#include "search/strategy.hpp"

namespace rvscout {
namespace {

std::string curve_without_seconds(const Scratch& scratch, const std::string& out) {
  return std::regex_replace(scratch.read(out + "/curve.csv"), std::regex(R"(,\d+\.\d+,)"), ",");
}

TEST(Run, GivesTheSameResultsForAnyNumberOfJobs) {
  const Scratch scratch;
  for (const std::string& strategy : strategy_names()) {
    if (strategy.starts_with("scout-")) continue;
    const auto run = [&](const std::string& jobs, const std::string& seed) {
      const Ran ran(scratch, {"run", "--strategy", strategy, "--cycles", "200000", "--seed", seed, "--jobs", jobs});
      EXPECT_EQ(ran.status, 0) << ran.output;
      return curve_without_seconds(scratch, "out") + ran.summary["covered_digest"].dump();
    };
    const std::string alone = run("1", "5");
    EXPECT_EQ(run("2", "5"), alone) << strategy;
    EXPECT_EQ(run("5", "5"), alone) << strategy;
    EXPECT_NE(run("2", "6"), alone) << strategy;
  }
}

TEST(Run, SummaryAndCurveAgree) {
  const Scratch scratch;
  const Ran ran(scratch, {"run", "--programs", "40"});
  const auto& coverage = ran.summary["coverage"];
  u64 total = 0;
  for (const auto& [kind, ratio] : coverage.items())
    total += kind == "code" || kind == "functional" ? 0 : ratio["total"].get<u64>();
  EXPECT_EQ(coverage["code"]["total"], total);
  const std::string curve = curve_without_seconds(scratch, "out");
  EXPECT_THAT(curve, testing::StartsWith("programs,cycles,seconds,code,functional\n1,"));
  EXPECT_THAT(curve, testing::EndsWith(fmt::format("\n40,{},{},{}\n", ran.summary["cycles"].dump(),
                                                   coverage["code"]["covered"].dump(),
                                                   coverage["functional"]["covered"].dump())));
}

TEST(Run, NeverOverwritesUnasked) {
  const Scratch scratch;
  const Words command{"run", "--programs", "1", "--out", "out"};
  ASSERT_EQ(scratch.rvscout(command).status, 0);
  const std::string summary = scratch.read("out/summary.json");
  EXPECT_THAT(scratch.rvscout(command).output, HasSubstr("--overwrite"));
  EXPECT_EQ(Ran(scratch, {"run", "absent"}).status, 2);
  EXPECT_EQ(scratch.read("out/summary.json"), summary);
}

TEST(Run, RefusesBadArguments) {
  const Scratch scratch;
  for (const Words& words : std::vector<Words>{{"run", "--programs", "-1"},
                                               {"run", "--jobs", "0"},
                                               {"run", "--time", "soon"},
                                               {"run", "--strategy", "best"},
                                               {"run", "--source-dir", "absent"},
                                               {"run", "--from", "absent"},
                                               {"run", "--baseline", "absent.dat"},
                                               {"replay", "."},
                                               {"suite", "."},
                                               {"study", "demo", "--strategies", "scout,best"},
                                               {"check", "demo", "."},
                                               {"walk"},
                                               {},
                                               {"check", "demo", "absent.elf"},
                                               {"gen", "--isa", "rv32", "--out", "x"}}) {
    EXPECT_EQ(scratch.rvscout(words).status, 2) << testing::PrintToString(words);
  }
  EXPECT_FALSE(fs::exists(scratch / "runs/demo-1"));
}

TEST(Run, CountsWhatIsExcludedAndUnchecked) {
  const Scratch scratch;
  const Ran ran(
      scratch,
      {"run", "--programs", "5",
       scratch.write(
           "a.toml",
           "extends = 'demo'\ncoverage.exclude = [{ points = 'toggle *.instr_addr_o[0]*', reason = 'Fixed' }]")});
  const auto excluded = ran.summary["exclusions"].back()["points"].get<u64>();
  EXPECT_THAT(excluded, testing::AnyOf(1, 2));
  EXPECT_EQ(Ran(scratch, {"run", "--programs", "5"}).summary["coverage"]["code"]["total"].get<u64>() - excluded,
            ran.summary["coverage"]["code"]["total"]);
}

TEST(Run, TakesCustomResultsFromTheCore) {
  // To a core that is declared without M, its multiplication is a custom instruction.
  const Scratch scratch;
  const Ran ran(scratch, {"run", "--programs", "50", scratch.write("a.toml", R"(
    extends = "picorv32"
    core.isa = "rv32ic"
    custom = [{ name = "times", encoding = "0000001 ..... ..... 000 ..... 0110011" }])")});
  EXPECT_EQ(ran.status, 0) << ran.output;
  EXPECT_GT(ran.summary["unchecked"]["custom_results"], 100);
  EXPECT_THAT(ran.output, HasSubstr("results of custom instructions"));
}

TEST(Run, NamesTheLineOfAWrongPort) {
  const Scratch scratch;
  const Ran ran(scratch, {"run", scratch.write("a.toml", "extends = 'demo'\nports.clock = 'clk'")});
  EXPECT_EQ(ran.status, 2);
  EXPECT_THAT(ran.output, HasSubstr("a.toml:2: the core has no port `clk`. Did you mean `clk_i`?"));
}

TEST(Run, PassesOnVerilatorsErrors) {
  const Scratch scratch;
  scratch.write("top.sv", "module demo_core;\n  assign = 1;\nendmodule\n");
  const Ran ran(scratch, {"run", scratch.write("a.toml", "extends = 'demo'\nrtl.root = '.'\nrtl.files = ['top.sv']")});
  EXPECT_EQ(ran.status, 2);
  EXPECT_THAT(ran.output, HasSubstr("top.sv:2"));
}

TEST(Check, PassesOnlyAProgramThatReachesItsEnd) {
  const Scratch scratch;
  const Ran ran(scratch, {"check", "demo", scratch.link("good", "add a0, s3, s4"), scratch.link("spins", "j ."),
                          scratch.link("fails", "li t0, 7\nj end"), scratch.link("runs", "1: addi a0, a0, 1\nj 1b"),
                          "--max-instructions", "5000"});
  EXPECT_EQ(ran.status, 1);
  EXPECT_THAT(ran.output, HasSubstr("pass " + scratch / "good.elf"));
  EXPECT_EQ(ran.findings(), (Words{"hang: the program spins for ever", "mismatch: the program failed its own check",
                                   "hang: the program does not end"}));
  EXPECT_THAT(Ran(scratch, {"check", "demo", scratch.link("wide", "nop", "rv64i")}).output,
              HasSubstr("it is for RV64"));
}

TEST(Check, TakesOtherEndingsAndDevices) {
  const Scratch scratch;
  const std::string ecall = scratch.write("ecall.toml", "extends = 'demo'\nprograms.ending = 'ecall'");
  EXPECT_EQ(Ran(scratch, {"check", ecall, scratch.link("a", "li a0, 0\necall")}).status, 0);
  EXPECT_EQ(Ran(scratch, {"check", ecall, scratch.link("a", "li a0, 3\necall")}).status, 1);
  const std::string signature = scratch.write("signature.toml", R"(extends = "demo"
    programs = { ending = "signature", signature_address = 0x1000 }
    device = [{ base = 0x2000, size = 8, value = 0x6000 }])");
  const std::string poll =
      "li a1, 0x2000\nsb zero, 5(a1)\n1: lbu a0, 5(a1)\nbeqz a0, 1b\nli a1, 0x1000\nsw zero, 0(a1)\n";
  EXPECT_EQ(Ran(scratch, {"check", signature, scratch.link("a", poll + "li a0, 1\nsw a0, 0(a1)")}).status, 0);
  EXPECT_EQ(Ran(scratch, {"check", signature, scratch.link("a", poll + "li a0, 0x101\nsw a0, 0(a1)")}).status, 1);
}

TEST(Run, CountsOnlyTheScopeThatIsAskedFor) {
  const Scratch scratch;
  const Ran ran(scratch, {"run", "--programs", "1", scratch.write("a.toml", R"(extends = "demo"
    coverage.include = [{ modules = ["demo_div*", "demo_alu"], reason = "Ours" }]
    coverage.exclude = [{ files = "*alu.sv", reason = "Proved" }])")});
  const std::string holes = scratch.read("out/holes.txt");
  EXPECT_THAT(holes, testing::AllOf(HasSubstr("demo_divider.sv"), Not(HasSubstr("demo_alu.sv")),
                                    Not(HasSubstr("demo_csrs.sv"))));
  EXPECT_THAT(ran.output, HasSubstr("left out: trace logic"));
}

TEST(Gen, ProgramsPassOnTheModelAndOnACore) {
  const Scratch scratch;
  ASSERT_EQ(scratch.rvscout({"gen", "--isa", "rv32imc_zicsr", "--count", "2", "--out", "a"}).status, 0);
  ASSERT_EQ(scratch.rvscout({"gen", "demo", "--count", "2", "--out", "b"}).status, 0);
  EXPECT_THAT(scratch.rvscout({"iss", "a/program_00001.elf"}).output, HasSubstr("Passed"));
  EXPECT_THAT(scratch.rvscout({"iss", "--target", "demo", "b/program_00001.elf"}).output, HasSubstr("Passed"));
  EXPECT_EQ(Ran(scratch, {"check", "demo", "a/program_00001.elf", "b/program_00001.elf"}).status, 0);
}

TEST(Picorv32, RunsThePapersMethodWithNoFalseAlarm) {
  const Scratch scratch;
  const Ran ran(scratch, {"run", "picorv32", "--strategy", "rlgru-lstm", "--programs", "300"});
  EXPECT_EQ(ran.status, 0) << ran.output;
  EXPECT_GT(ran.summary["instructions"], 100'000);
}

TEST(Picorv32, ItsOldDivisionBugAndACorruptedStoreAreFound) {
  const std::string source = read_file(obtain_sources(load_target("picorv32").rtl) / "picorv32.v");
  const std::string old_division = replaced(source, " && |pcpi_rs2", "");
  const std::string corrupted =
      replaced(replaced(source, "mem_wdata <= mem_la_wdata;", "mem_wdata <= mem_la_wdata ^ (mem_wordsize == 1);"),
               "rvfi_mem_wdata <= dbg_mem_wdata;", "rvfi_mem_wdata <= dbg_mem_wdata ^ (mem_wordsize == 1);");
  for (const auto& [text, finding] :
       {std::pair{old_division, "mismatch: div: wrong rd_wdata"}, {corrupted, "mismatch: sh: wrong bus write"}}) {
    const Scratch scratch;
    scratch.write("core/picorv32.v", text);
    const Ran ran(scratch,
                  {"run", "picorv32", "--strategy", "rlgru-lstm", "--programs", "300", "--source-dir", "core"});
    EXPECT_EQ(ran.status, 1) << ran.output;
    EXPECT_EQ(ran.findings(), Words{finding});
  }
}

TEST(LongDemo, Runs100MillionInstructionsAndClosesItsCoverage) {
  const Scratch scratch;
  const Ran ran(scratch, {"run", "--strategy", "swarm", "--programs", "85000"});
  fmt::print("{}", ran.output);
  EXPECT_EQ(ran.status, 0);
  EXPECT_GT(ran.summary["instructions"], 100'000'000);
  for (const std::string kind : {"line", "branch", "toggle", "functional"}) {
    const auto& ratio = ran.summary["coverage"][kind];
    EXPECT_GE(ratio["covered"].get<double>() / ratio["total"].get<double>(),
              kind == "line" || kind == "branch" ? 1 : 0.98)
        << kind;
  }
}

}  // namespace
}  // namespace rvscout
