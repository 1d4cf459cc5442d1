#include "coverage/functional/functional.hpp"

#include "support/run.hpp"

namespace rvscout {
namespace {

Words bins_of(const CoreOptions& options) {
  std::vector<Point> points;
  const Bins bins(Profile(options), points);
  Words names(points.size());
  std::ranges::transform(points, names.begin(), &Point::name);
  return names;
}

long count_in(const Words& names, const std::string& prefix) {
  return std::ranges::count_if(names, [&](const std::string& name) { return name.starts_with(prefix); });
}

TEST(FunctionalBins, AreCompleteCrossesOfWhatTheCoreHas) {
  CoreOptions options;
  options.isa = Isa::parse("rv32i");
  const Words bare = bins_of(options);
  EXPECT_EQ(count_in(bare, "operands add "), 7 * 7);
  EXPECT_EQ(count_in(bare, "operands slli "), 7 * 4);
  EXPECT_EQ(count_in(bare, "branch "), 6 * 4 + 2 * 2);
  EXPECT_EQ(count_in(bare, "hazard read-rs2 "), 3 * 6 * 4);
  for (const char* absent : {"trap", "interrupt", "csr", "pmp", "placement", "operands mret"})
    EXPECT_EQ(count_in(bare, absent), 0) << absent;

  options.isa = Isa::parse("rv32i_zicsr");
  options.machine_mode = options.user_mode = true;
  options.pmp_entries = 4;
  EXPECT_EQ(count_in(bins_of(options), "pmp "), (3 * 6 * 2 + 1) * 3 * 2);
  options.pmp_grain = 8;
  EXPECT_EQ(count_in(bins_of(options), "pmp na4"), 0);
}

TEST(FunctionalBins, ThatTheGeneratorNeverAimsAtStayInTheTotal) {
  const Scratch scratch;
  const std::string target = scratch.write("a.toml", "extends = 'demo'\ncsr.mscratch.use = 'none'");
  const Ran all(scratch, {"run", "demo", "--programs", "1"});
  const Ran ran(scratch, {"run", target, "--programs", "1"});
  EXPECT_EQ(ran.summary["coverage"]["functional"]["total"], all.summary["coverage"]["functional"]["total"]);
  EXPECT_THAT(scratch.read("out/holes.txt"), HasSubstr("\ncsr mscratch csrrs\n"));
  EXPECT_THAT(scratch.read("out/report.json"), HasSubstr("A directed program can"));

  ASSERT_EQ(Ran(scratch, {"check", target, scratch.link("a", "csrr a0, mscratch")}).status, 0);
  EXPECT_THAT(covered_points(scratch), testing::Contains("csr mscratch csrrs"));
}

TEST(FunctionalBins, AHitOnOneThatWasRuledOutIsNotLost) {
  std::vector<Point> points;
  const Cross<2> cross("a", {2, 2}, points,
                       [](const auto& place) { return BinRule{place[0] == place[1] ? "same" : ""}; });
  HitSet hits(points.size());
  EXPECT_TRUE(cross.hit(hits, 1, 1));
  EXPECT_FALSE(cross.hit(hits, 0, 1));
  EXPECT_FALSE(cross.hit(hits, 0, 3)) << "it is beyond its axis, and not in the next row";
  EXPECT_EQ(hits.count(), 1);
}

TEST(FunctionalBins, TheSummaryCountsHitsThatTheTargetRulesOut) {
  const Scratch scratch;
  scratch.must({rvscout_path(), "check", scratch.write("a.toml", "extends = 'demo'\ncore.illegal_traps = false"),
                "--out", "out", scratch.link("a", "la a0, 1f\ncsrw mtvec, a0\n.word 0xffffffff\n.balign 4\n1:")});
  EXPECT_EQ(nlohmann::json::parse(scratch.read("out/summary.json"))["unchecked"]["impossible_hits"], 1);
}

TEST(FunctionalCoverage, CreditsWhatAProgramDidAndNoMore) {
  const Scratch scratch;
  const Ran ran(scratch, {"check", "demo", scratch.link("a", R"(
      .option norvc
      la a0, 1f; csrw mtvec, a0
      li a1, -1; lui a2, 0x80000; div a3, a2, a1
      la a4, scratch; lh a5, 2(a4); mul a6, a3, a5
      lw a5, 1(a4)
    1:)")});
  ASSERT_EQ(ran.status, 0) << ran.output;
  const std::string holes = "\n" + scratch.read("out/holes.txt");
  const Words covered = covered_points(scratch);
  for (const std::string hit :
       {"operands div rs1=min rs2=-1", "hazard read-rs2 distance=1 load then mul", "alignment lh offset=2",
        "trap load_misaligned machine load", "csr mtvec csrrw", "pmp no-entry machine read allowed"}) {
    EXPECT_EQ(std::ranges::count(covered, hit), 1) << hit;
  }
  for (const std::string missed :
       {"operands div rs1=-1 rs2=min", "hazard read-rs1 distance=1 load then mul", "alignment lh offset=0",
        "trap load_misaligned user load", "csr mtvec csrrs", "pmp no-entry user read refused"}) {
    EXPECT_THAT(holes, HasSubstr("\n" + missed + "\n"));
  }
}

TEST(FunctionalCoverage, LeavesOutAPairThatFetchStallsPulledApart) {
  const std::string bin = "hazard read-rs1 distance=1 alu then shift\n";
  for (const int odds : {0, 255}) {
    const Scratch scratch;
    const std::string schedule = fmt::format("schedule 1\\npacket 0x80000000 {} 0 9", odds);
    const Ran ran(scratch, {"check", "demo",
                            scratch.link("a", fmt::format(R"(
        .option norvc
        add a0, zero, zero; slli a1, a0, 1
        .section .rvscout.schedule; .ascii "{}"; .text)",
                                                          schedule))});
    EXPECT_EQ(scratch.read("out/holes.txt").find(bin) == std::string::npos, odds == 0);
  }
}

}  // namespace
}  // namespace rvscout
