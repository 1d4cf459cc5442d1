// Shrinking, grouping, a finding's folder, and suites.
#include <pugixml.hpp>
#include <regex>

#include "base/text.hpp"
#include "check/checker/ending.hpp"
#include "design/target/target.hpp"
#include "run/findings/shrinker.hpp"
#include "support/planted.hpp"
#include "support/run.hpp"

namespace rvscout {
namespace {

TEST(Findings, ThreeBugsGiveThreeThoughTwoAreInOneInstruction) {
  for (const char* seed : {"1", "2", "3"}) {
    const Scratch scratch;
    const std::string target =
        plant(scratch, {"DivisionByZeroKeepsItsSign", "DivisionOverflows", "ArithmeticShiftLosesItsSign"});
    const Ran ran(scratch, {"run", target, "--seed", seed, "--programs", "3000"});
    const auto div = testing::Eq("mismatch: div: wrong rd_wdata");
    EXPECT_THAT(ran.findings(), testing::UnorderedElementsAre(div, div, HasSubstr("sra"))) << seed;
    u64 failed = 0;
    for (const auto& finding : ran.summary["findings"]) {
      EXPECT_LE(finding["instructions"], 3);
      failed += finding["count"].get<u64>();
    }
    EXPECT_LT(failed, 1000) << "most programs are steered around the bugs";
  }
}

TEST(Findings, OneBugThatStrikesManyInstructionsIsOne) {
  for (const char* bug :
       {"RegisterFileDropsAWrite", "EqualityIgnoresABit", "BusErrorOnAStoreIsLost", "TimerIsNeverTaken"}) {
    const Scratch scratch;
    const Ran ran(scratch, {"run", plant(scratch, {bug}), "--strategy", "swarm", "--programs", "500"});
    ASSERT_THAT(ran.findings(), testing::SizeIs(1)) << bug;
    EXPECT_GT(ran.summary["findings"][0]["count"], 1) << bug;
  }
}

TEST(Findings, AreTheSameForAnyNumberOfJobs) {
  const Scratch scratch;
  const std::string target = plant(scratch, {"ArithmeticShiftLosesItsSign", "TimerIsNeverTaken"});
  const Ran one(scratch, {"run", target, "--programs", "300", "--jobs", "1"}, "one");
  const Ran three(scratch, {"run", target, "--programs", "300", "--jobs", "3"}, "three");
  EXPECT_EQ(one.summary["covered_digest"], three.summary["covered_digest"]);
  EXPECT_EQ(scratch.read("one/findings/2/program.elf"), scratch.read("three/findings/2/program.elf"));
}

TEST(Replay, ShowsWavesAndThenThatTheBugIsFixed) {
  const Scratch scratch;
  ASSERT_EQ(Ran(scratch, {"run", plant(scratch, {"DivisionByZeroKeepsItsSign"}), "--fail-fast"}).status, 1);
  const std::string report = scratch.read("out/findings/1/finding.txt");
  std::smatch culprit;
  ASSERT_TRUE(std::regex_search(report, culprit, std::regex(R"(\n> 0x(\w+) +\w+  div )"))) << report;
  scratch.must({"riscv64-unknown-elf-as", "-march=rv32imc_zicsr_zifencei", "-o", "a.o", "out/findings/1/program.S"});

  // At the time that it names, GTKWave's reader shows the culprit retiring.
  const std::string output = scratch.rvscout({"replay", "out/findings/1", "--waves"}).output;
  std::smatch time;
  ASSERT_TRUE(std::regex_search(output, time, std::regex(R"(which is time (\d+))"))) << output;
  const std::string waves = scratch.must({"fst2vcd", "out/findings/1/waves.fst"});
  const std::size_t name = waves.find(" rvfi_pc_rdata ");
  const std::string code = waves.substr(waves.rfind(' ', name - 1), name - waves.rfind(' ', name - 1)) + "\n";
  const std::size_t change = waves.rfind(code, waves.find(fmt::format("\n#{}\n", std::stoi(time[1]) + 1)));
  EXPECT_EQ(std::stoul(waves.substr(change - 32, 32), nullptr, 2), std::stoul(culprit[1], nullptr, 16));

  plant(scratch, {});
  const Completed fixed = scratch.rvscout({"replay", "out/findings/1"});
  EXPECT_EQ(fixed.status, 0);
  EXPECT_THAT(fixed.output, HasSubstr("No longer fails"));
}

TEST(Shrinker, EveryCandidateIsAProgramThatEnds) {
  const Target target = load_target("demo");
  Generator generator(target.profile, target.constraints);
  for (u64 seed = 0; seed < 12; ++seed) {
    Rng rng(seed);
    const auto ends = [&](const Draft& draft) {
      const Program& program = generator.bind(draft);
      Memory memory;
      program.load_into(memory);
      Hart hart(target.profile, memory);
      hart.reset(program.schedule.errors);
      for (u64 i = 0; i < program.schedule.steps; ++i) hart.step();
      EXPECT_EQ(exit_code(program, hart), 0) << seed;
      return rng.one_in(3);
    };
    Shrinker shrinker(generator.drafter().program([&] { return Recipe::swarm(rng); }, rng), generator, ends,
                      [] { return false; });
    shrinker.cut();
    shrinker.shorten_values();
    shrinker.make_plain(ends);
    shrinker.calm();
  }
}

TEST(Suite, IsTheSameForAnyNumberOfJobs) {
  const Scratch scratch;
  ASSERT_EQ(Ran(scratch, {"run", "--programs", "40"}).status, 0);
  for (const char* jobs : {"1", "3"}) scratch.must({rvscout_path(), "suite", "out", "--jobs", jobs, "--out", jobs});
  ASSERT_TRUE(fs::exists(scratch / "1/program_00001.elf"));
  scratch.must({"diff", "-r", "1", "3"});
}

TEST(Suite, KeepsTheCoverageAndTheFindingsInFewCycles) {
  const Scratch scratch;
  const std::string target = plant(scratch, {"DivisionOverflows"});
  const Ran ran(scratch, {"run", target, "--cycles", "1500000"});
  ASSERT_EQ(ran.status, 1);
  ASSERT_EQ(scratch.rvscout({"suite", "out"}).status, 0);
  EXPECT_EQ(scratch.rvscout({"suite", "out"}).status, 2) << "it is not replaced unasked";
  const Ran checked(scratch, {"check", target, "out/suite"}, "checked");
  const std::string left = scratch.read("checked/holes.txt");
  const std::string holes = scratch.read("out/holes.txt");
  EXPECT_THAT(split(left, "\n"), testing::IsSubsetOf(split(holes, "\n")));
  EXPECT_LT(checked.summary["cycles"], 300'000);

  pugi::xml_document junit;
  ASSERT_TRUE(junit.load_file((scratch / "checked/junit.xml").c_str()));
  EXPECT_EQ(junit.select_nodes("/testsuites/testsuite/testcase").size(), checked.summary["programs"]);
  EXPECT_STREQ(junit.select_node("//testcase[failure]/@name").attribute().value(), "out/suite/finding_1.elf");
}

}  // namespace
}  // namespace rvscout
