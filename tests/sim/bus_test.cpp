// Each bus model against RTL that speaks its protocol. `rvscout init` does the wiring. The built-in
// targets add OBI, valid/ready, and classic Wishbone with bursts.
#include "base/text.hpp"
#include "design/target/target.hpp"
#include "support/run.hpp"

namespace rvscout {
namespace {

struct Bridge {
  std::string macro;
  std::string protocol;
  std::string broken_rule;
};

class Bridged : public testing::TestWithParam<Bridge> {};
INSTANTIATE_TEST_SUITE_P(Bus, Bridged,
                         testing::Values(Bridge{"AXI", "axi4", "an illegal burst"},
                                         Bridge{"AHB", "ahb-lite", "misaligned"},
                                         Bridge{"WISHBONE", "wishbone", "withdrawn"}, Bridge{"RAM", "ram", ""}),
                         [](const auto& test) { return test.param.macro; });

TEST_P(Bridged, CarriesStallsAndErrorsAndReportsABrokenRule) {
  const Scratch scratch;
  fs::copy(SOURCE_DIR "/rtl", scratch / "rtl");
  fs::copy(SOURCE_DIR "/tests/sim/rtl", scratch / "rtl");
  scratch.must({rvscout_path(), "init", "--top", "bridged", "-D", GetParam().macro, "-I", "rtl", "rtl/demo_pkg.sv",
                "rtl/bridges.sv", "rtl/bridged.sv"});
  std::string target = scratch.read("bridged.toml");
  for (const std::string& line :
       Words{"protocol = \"" + GetParam().protocol + "\"", R"(bus_errors = ["read", "write", "fetch"])",
             "timer = \"irq_timer_i\"", "user_mode = true", "pmp_entries = 4"}) {
    EXPECT_THAT(target, HasSubstr(line));
  }
  if (GetParam().macro == "AXI") target = replaced(target, "[core]", "[core]\nerror_granule = 8");
  scratch.write("bridged.toml", target);
  const Ran ran(scratch, {"run", "bridged.toml", "--strategy", "swarm", "--programs", "200"});
  EXPECT_EQ(ran.status, 0) << ran.output;
  for (const char* hit :
       {"trap load_fault machine load\n", "trap store_fault machine store\n", "toggle bridged.error_q"}) {
    EXPECT_THAT(scratch.read("out/holes.txt"), Not(HasSubstr(hit)));
    EXPECT_THAT(covered_points(scratch), testing::Contains(HasSubstr(trimmed(hit)))) << "it must exist";
  }
  if (GetParam().broken_rule.empty()) return;
  scratch.write("bridged.toml", replaced(target, "[ports]", "[ports]\ntie.bug_i = 1"));
  EXPECT_THAT(Ran(scratch, {"run", "bridged.toml", "--programs", "20"}).findings(),
              testing::Contains(testing::AllOf(testing::StartsWith("protocol"), HasSubstr(GetParam().broken_rule))));
}

TEST(Bus, PicoRv32sOwnAxi4LiteAndWishboneMastersWork) {
  for (const auto& [top, protocol] : {std::pair{"picorv32_axi", "axi4-lite"}, {"picorv32_wb", "wishbone"}}) {
    const Scratch scratch;
    fs::copy(obtain_sources(load_target("picorv32").rtl) / "picorv32.v", scratch / "picorv32.v");
    scratch.must({rvscout_path(), "init", "--top", top, "picorv32.v", "--out", "a.toml"});
    EXPECT_THAT(scratch.read("a.toml"), HasSubstr(fmt::format("protocol = \"{}\"", protocol)));
    scratch.write("a.toml", replaced(scratch.read("a.toml"), "ban = []", "ban = ['hint']"));
    const Ran ran(scratch, {"run", "a.toml", "--programs", "200"});
    EXPECT_EQ(ran.status, 0) << ran.output;
  }
}

}  // namespace
}  // namespace rvscout
