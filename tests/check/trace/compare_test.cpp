#include "traces.hpp"

namespace rvscout {
namespace {

using Verdict = Comparison::Verdict;

// In both orders.
void expect(Verdict verdict, const std::string& a, const std::string& b, const std::string& words = "") {
  for (const Comparison& result : {compare_texts(a, b), compare_texts(b, a)}) {
    EXPECT_EQ(result.verdict, verdict) << result.report;
    EXPECT_THAT(result.report, HasSubstr(words));
  }
}

TEST(TraceCompare, OneRunIsEqualInEveryPairOfFormats) {
  for (const std::string& a : every_log) {
    for (const std::string& b : every_log) expect(Verdict::equal, a, b);
  }
  expect(Verdict::equal, spike_log, ibex_log, "skipped 3 instructions of Spike's boot ROM");
  expect(Verdict::equal, spike_log, ibex_log, "skipped 1 instruction that trapped");
  expect(Verdict::equal, csv_log, ibex_log, "skipped 4 instructions with no register write");
}

TEST(TraceCompare, NamesWhatDiffers) {
  const auto differs = [](const std::string& a, const char* from, const char* to, const std::string& b,
                          const char* what) { expect(Verdict::different, replaced(a, from, to), b, what); };
  differs(ibex_log, "x12=0x000000ff", "x12=0x000000fe", csv_log, "a2 = 0x000000fe");
  differs(ibex_log, "x12=", "x14=", spike_log, "in the register write");
  differs(ibex_log, "8000000e", "80000010", spike_log, "in the pc");
  differs(ibex_log, "55fd", "55f9", spike_log, "in the instruction");
  differs(ibex_log, "store:0xffffffff", "store:0xfffffffe", rvfi_log, "in the memory write");
  differs(ibex_log, "PA:0x80001101 load", "PA:0x80001102 load", spike_log, "in the memory read");
  differs(ibex_log, "load:0x000000ff", "load:0x000000f0", rvfi_log, "in the memory read");
  differs(cv32e40p_log, "x11:ffffffff", "x11:fffffff0", ibex_log, "in the rs2_rdata");
  differs(cv32e40p_log, "x13=00000001", "x13=0xxxxxxx", cv32e40p_log, "holds X or Z");
  differs(spike_log, "mtvec 0x80001000", "mtvec 0x80001001", spike_log, "in the mtvec");
  differs(spike_log, "3 0x80001000", "0 0x80001000", csv_log, "in the mode");
  differs(spike_log, " mem 0x80001200 0x00000001", "", ibex_log, "in the memory write");
  differs(spike_log, "x13 0x00000001", "x13 0x00000001 f1  0x00000002", csv_log, "floating-point");
  differs(rvfi_log, "00000073 1", "00000073 0", old_spike_log, "in the trap");
  differs(ibex_log, "x12=0x000000ff", "x12=0x000000fe", spike_log, ">       6  110 11 8000000e");
}

TEST(TraceCompare, SkipsNothingThatAFormatRecords) {
  for (const char* pc : {"3 0x80000004", "3 0x80000008", "3 0x8000000a", "3 0x80001000", "3 0x80001004"}) {
    expect(Verdict::different, without_line(spike_log, pc), ibex_log);
  }
  expect(Verdict::different, without_line(ibex_log, "ecall"), old_spike_log);
  expect(Verdict::different, without_line(csv_log, "lbu"), ibex_log);
  const std::string fetch_faults = "pc,gpr,binary\n0,a0:1,00100513\n4,,00008067\n80,,\n40,a0:2,00200513\n";
  expect(Verdict::equal, fetch_faults, without_line(fetch_faults, "80,,"), "1 instruction that trapped");
  // A jump is no trap, although the next instruction is elsewhere.
  const std::string jumps = replaced(ibex_log, "00000073\tecall", "7ef0006f\tjal\tx0,80001000");
  expect(Verdict::different, jumps, spike_log, "in the pc");
  expect(Verdict::different, replaced(ibex_log, "00000073\tecall", "30200073\tmret"), spike_log);
  expect(Verdict::equal, replaced(ibex_log, "00000073\tecall", "00002703\tlw\tx14,0(x0)\t x0=0x0 PA:0x0"), spike_log);
}

TEST(TraceCompare, SkipsOnlyAShortStartUp) {
  const auto rows = [](u64 first, u64 last) {
    std::string text = "pc,gpr\n";
    for (u64 i = first; i <= last; ++i) text += fmt::format("{:x},a0:{:x}\n", 4 * i, i);
    return text;
  };
  expect(Verdict::equal, rows(0, 99), rows(32, 99), "skipped 32 instructions of start-up");
  expect(Verdict::different, rows(0, 99), rows(33, 99));
  expect(Verdict::incomplete, rows(0, 20), rows(19, 20), "too little");
  expect(Verdict::equal, rows(0, 99), rows(2, 101), "trimmed to one length");
  expect(Verdict::different, rows(0, 99), rows(2, 102), "goes on");
  expect(Verdict::different, rows(0, 99), rows(0, 98), "goes on");
  EXPECT_EQ(compare_texts(rows(0, 99), rows(0, 50), true).verdict, Verdict::equal);
}

TEST(TraceCompare, OneMayGoOnOnlyAfterTheProgramsEnd) {
  const std::string back = "core   0: 3 0x80001008 (0xff9ff06f)\n";
  const std::string round = spike_log.substr(spike_log.find("core   0: 3 0x80001000")) + back;
  expect(Verdict::equal, spike_log + back + round + round, ibex_log, "7 instructions of an idle loop");
  expect(Verdict::equal, spike_log + back + round + round, spike_log + back + round + round.substr(0, 51));
  expect(Verdict::different, spike_log + back + round + replaced(round, "x13 0x00000001", "x13 0x00000002"), ibex_log);
  const std::string upper_half = "core   0: 3 0x80001008 (0x20052223) mem 0x80001204 0x00000000\n";
  const std::string spin = "core   0: 3 0x8000100c (0x0000006f)\n";
  expect(Verdict::equal, spike_log + upper_half + spin + spin, rvfi_log, "idle loop");
  expect(Verdict::different, spike_log + upper_half + spin, without_line(ibex_log, "80001004"), "goes on");
  expect(Verdict::equal, without_line(csv_log, ",li,") + "80000012,ecall,,,00000073,,ecall,,\n", ibex_log, "an ecall");
}

TEST(TraceCompare, ABrokenOrCutOffRunIsNotEqualToItself) {
  const auto alone = [](Verdict verdict, const std::string& text, const char* words) {
    expect(verdict, text, text, words);
  };
  const std::string unimp = "200\t20\t80001008\t0000\tc.unimp\t\n";
  alone(Verdict::different, ibex_log + unimp + unimp, "stuck");
  alone(Verdict::different, replaced(rvfi_log, "tohost", "limit"), "did not reach its end");
  alone(Verdict::different, replaced(rvfi_log, "end", "protocol 19 two requests\nend"), "two requests");
  alone(Verdict::different, replaced(rvfi_log, "0d 1", "0d x"), "rd_wdata");
  alone(Verdict::incomplete, "core 0: 3 0x100 (0x00000013)\n", "none writes a register");
  const std::string cut = ibex_log.substr(0, ibex_log.size() - 5);
  alone(Verdict::incomplete, cut, "cut off");
  expect(Verdict::incomplete, cut, spike_log, "cut off");
  EXPECT_EQ(compare_texts(cut, spike_log, true).verdict, Verdict::equal);
  EXPECT_THAT(refusal([] { compare_texts("pc,gpr\n", "pc,gpr\n"); }), HasSubstr("no instructions"));
}

// Traces that the real tools wrote. They belong to others, and so lie outside the repository.
class TraceSamples : public testing::Test {
 protected:
  void SetUp() override {
    if (!fs::exists(folder_)) GTEST_SKIP() << "there are no samples in " << folder_;
  }
  [[nodiscard]] Completed compare(const std::string& a, const std::string& b) const {
    return run_process({rvscout_path(), "compare", a, b}, folder_);
  }
  const fs::path folder_ = SOURCE_DIR "/../shared/samples";
};

TEST_F(TraceSamples, HaveTheRecordsThatTheirIndexCounts) {
  const auto count = [&](const char* name) {
    const auto reader = open_trace(folder_ / name);
    std::array<u64, 5> counts{};  // records, traps, register writes, accesses, cut-off ends
    try {
      for (Record record; reader->next(record); ++counts[0]) {
        counts[1] += record[Field::trap];
        counts[2] += record.writes_register() ? 1 : 0;
        counts[3] += (record[Field::mem_rmask] | record[Field::mem_wmask]) != 0 ? 1 : 0;
      }
    } catch (const CutOff&) {
      counts[4] = 1;
    }
    return counts;
  };
  using testing::_;
  using testing::ElementsAre;
  EXPECT_THAT(count("spike/l_and_commits_2020.log"), ElementsAre(1479, 1, _, _, 1));
  EXPECT_THAT(count("spike/l_and_commits_new.log"), ElementsAre(1445, 0, _, _, 1));
  EXPECT_THAT(count("spike/commits_only.log"), ElementsAre(256, 0, _, _, 0));
  EXPECT_THAT(refusal([&] { count("spike/l_only_interactive.log"); }), HasSubstr("no register values"));
  EXPECT_THAT(count("ibex_trace/ibex_pairs_commits_only.log"), ElementsAre(252, 0, _, _, 0));
  EXPECT_THAT(count("ibex_trace/ibex_long.log"), ElementsAre(1483, 0, _, 691, 0));
  EXPECT_THAT(count("ibex_trace/ibex_unimp_loop.log"), ElementsAre(165, 0, 0, 0, 0));
  EXPECT_THAT(count("riscv_dv_csv/spike_2020.csv"), ElementsAre(202, 0, 172, 0, 0));
  EXPECT_THAT(count("riscv_dv_csv/core.csv"), ElementsAre(2000, 0, _, 0, 0));
  EXPECT_THAT(count("riscv_dv_csv/iss.csv"), ElementsAre(2000, 0, 2000, 0, 0));
}

TEST_F(TraceSamples, ThePairsAreEqual) {
  const auto equal = [&](const char* a, const char* b, const char* words) {
    for (const Completed& done : {compare(a, b), compare(b, a)}) {
      EXPECT_EQ(done.status, 0) << done.output;
      EXPECT_THAT(done.output, HasSubstr(words));
    }
  };
  equal("spike/commits_only.log", "ibex_trace/ibex_pairs_commits_only.log", "Equal: 251 instructions");
  equal("riscv_dv_csv/core.csv", "riscv_dv_csv/iss.csv", "Equal: 1,999 instructions");
  equal("spike/l_and_commits_2020.log", "riscv_dv_csv/spike_2020.csv", "Equal: 202 instructions");
  const Completed cut = compare("spike/l_and_commits_new.log", "riscv_dv_csv/iss.csv");
  EXPECT_EQ(cut.status, 2);
  EXPECT_THAT(cut.output, HasSubstr("l_and_commits_new.log:2892: the trace is cut off"));
}

TEST_F(TraceSamples, TheBrokenRunPassesAgainstNothing) {
  const std::string broken = "ibex_trace/ibex_unimp_loop.log";
  EXPECT_EQ(compare(broken, broken).status, 1);
  for (const char* kind : {"spike", "ibex_trace", "riscv_dv_csv"}) {
    for (const auto& other : fs::directory_iterator(folder_ / kind)) {
      EXPECT_THAT(compare(broken, other.path()).status, testing::AnyOf(1, 2)) << other;
      EXPECT_THAT(compare(other.path(), broken).status, testing::AnyOf(1, 2)) << other;
    }
  }
}

}  // namespace
}  // namespace rvscout
