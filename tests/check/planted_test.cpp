// The bugs of bench/planted.toml, in a copy of the demo core.
#include "support/planted.hpp"

#include "support/run.hpp"

namespace rvscout {
namespace {

class Planted : public testing::TestWithParam<Bug> {};
INSTANTIATE_TEST_SUITE_P(Checker, Planted, testing::ValuesIn(demo_bugs()),
                         [](const auto& test) { return test.param.name; });

TEST_P(Planted, IsFoundAndShrunkAndFailsAgain) {
  const Scratch scratch;
  const Ran ran(scratch, {"run", plant(scratch, {GetParam().name}), "--programs", "20000", "--fail-fast"});
  EXPECT_EQ(ran.status, 1) << ran.output;
  ASSERT_THAT(ran.findings(), testing::ElementsAre(testing::ContainsRegex(GetParam().finding)));
  EXPECT_LT(ran.summary["findings"][0]["instructions"], 60);
  const Completed again = scratch.rvscout({"replay", "out/findings/1"});
  EXPECT_EQ(again.status, 1);
  EXPECT_THAT(again.output, HasSubstr("Still fails: " + ran.findings()[0]));
}

TEST(Checker, IsQuietWithNoBugSelected) {
  const Scratch scratch;
  const Ran ran(scratch, {"run", plant(scratch, {}), "--programs", "600"});
  EXPECT_EQ(ran.status, 0) << ran.output;
}

TEST(Checker, GoesOnAfterTheSimulatorCrashes) {
  const Scratch scratch;
  const Ran ran(scratch, {"run", plant(scratch, {"SimulatorCrash"}), "--programs", "16"});
  EXPECT_EQ(ran.summary["programs"], 16);
  EXPECT_EQ(ran.summary["findings"][0]["count"], 16);
}

TEST(Checker, ShowsTheInstructionBothValuesAndWhatCameBefore) {
  const Scratch scratch;
  const Ran ran(scratch, {"check", plant(scratch, {"DivisionByZeroKeepsItsSign"}),
                          scratch.link("a", "li a1, -7\ndiv a0, a1, zero")});
  for (const char* part :
       {"div a0, a1, zero", "with a1 = 0xfffffff9", "expected  0xffffffff", "core      0x00000001", "c.li a1, -7"}) {
    EXPECT_THAT(ran.output, HasSubstr(part));
  }
  EXPECT_EQ(ran.summary["coverage"]["code"]["covered"], 0) << "what failed earns no coverage";
}

TEST(Waiver, AcceptsOnlyWhatItNames) {
  const Scratch scratch;
  const std::string target =
      scratch.write("waived.toml", read_file(plant(scratch, {"DivisionByZeroKeepsItsSign"})) + R"(
    waiver.sign = { instruction = "div", field = "rd_wdata", when = ["rs2_value == 0", "rd < 11"], reason = "Known" }
    waiver.other = { instruction = "rem", field = "rd_wdata", reason = "Never happens" })");
  const Ran ran(scratch, {"check", target, scratch.link("a", "li a1, -7\ndiv a0, a1, zero\nadd a2, a0, a0")});
  EXPECT_EQ(ran.status, 0) << ran.output;
  EXPECT_THAT(ran.output, testing::AllOf(HasSubstr("sign (1 time): Known"), HasSubstr("other (unused)")));
  EXPECT_EQ(Ran(scratch, {"check", target, scratch.link("b", "li a1, -7\ndiv a1, a1, zero")}).status, 1);
}

}  // namespace
}  // namespace rvscout
