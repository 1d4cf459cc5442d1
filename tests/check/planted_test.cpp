// Bugs planted in a copy of the demo core. They share one model, behind a select input.
#include "support/run.hpp"

namespace rvscout {
namespace {

struct Bug {
  const char* name;
  const char* file;
  const char* from;
  const char* to;  // BUG is true when this bug is selected
  const char* finding;
};

constexpr auto kBugs = std::to_array<Bug>({
    {"DivisionByZeroKeepsItsSign", "divider", "&& divisor != '0;", "&& (divisor != '0 || BUG);",
     "mismatch: div: wrong rd_wdata"},
    {"BusGetsOtherDataThanRvfiShows", "core", "assign data_we_o =",
     "assign data_wdata_o = true_wdata ^ {31'b0, BUG && mem_q.funct3 == 3'b001};\nassign data_we_o =",
     "mismatch: sh: wrong bus write"},
    {"BusGetsAWiderStore", "core",
     "assign data_addr_o =", "assign data_be_o = true_be | {3'b0, BUG && data_we_o};\nassign data_addr_o =",
     "mismatch: bus write with no store"},
    {"RegisterFileDropsAWrite", "regfile", "if (rd_i != '0)",
     "if (rd_i != '0 && !(BUG && rd_i == 19 && rd_value_i[3:0] == 5))", "wrong rs"},
    {"InterruptIgnoresMie", "csrs", "(mie_q || !machine_o)", "(mie_q || !machine_o || (BUG && mpie_q && mprv_q))",
     "taken while masked"},
    {"TimerIsNeverTaken", "csrs", "assign wants_interrupt_o = wake_o",
     "assign wants_interrupt_o = !(BUG && active == 3'b010) && wake_o", "interrupt not taken"},
    {"TimerOutranksSoftware", "csrs", "active.software ? 4'd3", "active.software && !(BUG && active.timer) ? 4'd3",
     "out of priority"},
    {"MipShowsALineThatIsLow", "csrs", "spread(pending_q);", "spread(pending_q | {3{BUG}});",
     "mip holds an impossible value"},
    {"CyclesIgnoreTheirInhibit", "csrs", "!inhibited_q[0]", "!inhibited_q[0] || BUG", "cycle count is impossible"},
    {"TrapsAreCounted", "csrs", "commit_i && !inhibited_q[1]", "(commit_i || (BUG && trap_i)) && !inhibited_q[1]",
     "instret: wrong rd_wdata"},
    {"MtvalNamesTheFirstHalf", "core", "{id_predicted, !id_first_fault}", "{id_predicted, !id_first_fault && !BUG}",
     "mtval: wrong rd_wdata"},
    {"PmpWriteDoesNotRefetch", "core", "csr_writes && csr_is_pmp", "csr_writes && csr_is_pmp && !BUG", "wrong trap"},
    {"FenceILeavesTheCache", "icache", "if (flush_i) begin", "if (flush_i && !BUG) begin", "wrong insn"},
    {"BusErrorOnAStoreIsLost", "core", "mem_done && data_err_i);", "mem_done && data_err_i && !(BUG && data_we_o));",
     "wrong trap"},
    {"InterruptCancelsARequest", "core", "!mem_started_q && wants",
     "(!mem_started_q || (BUG && mem_accesses && !lsu.granted_q)) && wants", "protocol: data bus"},
    {"ResetLeavesAGrant", "lsu", "if (!rst_ni) granted_q <= 1'b0;",
     "if (!rst_ni) granted_q <= BUG && granted_q && $time > 30;", "hang: the core stops"},
    {"EarlyFinish", "core", "`endif", "always @(posedge clk_i) if (BUG && rvfi_order == 50) $finish;\n`endif",
     "assertion: $finish"},
    {"FailingAssertion", "core", "`endif", "assert property (@(posedge clk_i) !(BUG && ex_divides));\n`endif",
     "assertion: RTL assertion at rtl/demo_core.sv"},
    {"LoopThatNeverSettles", "core", "assign rvfi_halt = 1'b0;",
     "assign rvfi_halt = BUG && rvfi_order == 50 && !rvfi_halt;", "crash: the simulator gave up"},
    {"SimulatorCrash", "core", "`endif",
     "always @(posedge clk_i) if (BUG && rvfi_order == 50) $c(\"abort();\");\n`endif", "crash: the simulator crashed"},
});

// Returns the target file.
std::string plant(const Scratch& scratch, std::size_t selected) {
  fs::copy(SOURCE_DIR "/rtl", scratch / "rtl");
  const auto edit = [&](const std::string& module, std::string_view from, const std::string& to) {
    const std::string name = "rtl/demo_" + module + ".sv";
    scratch.write(name, replaced(scratch.read(name), from, to));
  };
  edit("core", "input logic irq_timer_i,", "input logic irq_timer_i, input logic [7:0] bug_i,");
  edit("core", "  logic ex_stall,", "logic [31:0] true_wdata; logic [3:0] true_be; logic ex_stall,");
  edit("core", "(data_wdata_o)", "(true_wdata)");
  edit("core", "data_rdata_i, data_wdata_o}", "data_rdata_i, true_wdata}");
  edit("core", "(data_be_o)", "(true_be)");
  edit("core", "DoStore ? data_be_o", "DoStore ? true_be");
  for (std::size_t i = 0; i < kBugs.size(); ++i) {
    edit(kBugs[i].file, kBugs[i].from, replaced(kBugs[i].to, "BUG", fmt::format("(demo_core.bug_i == {})", i)));
  }
  return scratch.write("planted.toml", fmt::format("extends = 'demo'\nrtl.root = '.'\nports.tie.bug_i = {}", selected));
}

class Planted : public testing::TestWithParam<std::size_t> {};
INSTANTIATE_TEST_SUITE_P(Checker, Planted, testing::Range(std::size_t{0}, kBugs.size()),
                         [](const auto& test) { return kBugs[test.param].name; });

TEST_P(Planted, IsFoundAndFailsAgain) {
  const Scratch scratch;
  const std::string target = plant(scratch, GetParam());
  const Ran ran(scratch, {"run", target, "--strategy", "swarm", "--programs", "600"});
  EXPECT_EQ(ran.status, 1) << ran.output;
  ASSERT_THAT(ran.findings(), testing::Contains(HasSubstr(kBugs[GetParam()].finding)));
  EXPECT_EQ(ran.summary["programs"], 600);
  EXPECT_EQ(Ran(scratch, {"check", target, "out/findings/1/program.elf"}, "again").findings(),
            Words{ran.findings()[0]});
}

TEST(Checker, IsQuietWithNoBugSelected) {
  const Scratch scratch;
  const Ran ran(scratch, {"run", plant(scratch, kBugs.size()), "--strategy", "swarm", "--programs", "600"});
  EXPECT_EQ(ran.status, 0) << ran.output;
}

TEST(Checker, ShowsTheInstructionBothValuesAndWhatCameBefore) {
  const Scratch scratch;
  const Ran ran(scratch, {"check", plant(scratch, 0), scratch.link("a", "li a1, -7\ndiv a0, a1, zero")});
  for (const char* part :
       {"div a0, a1, zero", "with a1 = 0xfffffff9", "expected  0xffffffff", "core      0x00000001", "c.li a1, -7"}) {
    EXPECT_THAT(ran.output, HasSubstr(part));
  }
  EXPECT_EQ(ran.summary["coverage"]["code"]["covered"], 0) << "what failed earns no coverage";
}

TEST(Waiver, AcceptsOnlyWhatItNames) {
  const Scratch scratch;
  const std::string target = scratch.write("waived.toml", read_file(plant(scratch, 0)) + R"(
    waiver.sign = { instruction = "div", field = "rd_wdata", when = ["rs2_value == 0", "rd < 11"], reason = "Known" }
    waiver.other = { instruction = "rem", field = "rd_wdata", reason = "Never happens" })");
  const Ran ran(scratch, {"check", target, scratch.link("a", "li a1, -7\ndiv a0, a1, zero\nadd a2, a0, a0")});
  EXPECT_EQ(ran.status, 0) << ran.output;
  EXPECT_THAT(ran.output, testing::AllOf(HasSubstr("sign (1 time): Known"), HasSubstr("other (unused)")));
  EXPECT_EQ(Ran(scratch, {"check", target, scratch.link("b", "li a1, -7\ndiv a1, a1, zero")}).status, 1);
}

}  // namespace
}  // namespace rvscout
