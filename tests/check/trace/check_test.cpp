#include "base/text.hpp"
#include "check/trace/play.hpp"
#include "design/target/target.hpp"
#include "traces.hpp"

namespace rvscout {
namespace {

// The run of traces.hpp.
Program small_program() {
  Program program{.entry = 0x80000000, .tohost = 0x80001200};
  u64 address = program.entry;
  for (const u32 bits :
       {0x80001537U, 0x30551073U, 0x55fdU, 0x10b500a3U, 0x10154603U, 0x73U, 0x00100693U, 0x20d52023U}) {
    program.add(address, bits, instruction_size(bits), Content::body);
    address = bits == kEcallBits ? 0x80001000 : address + instruction_size(bits);
  }
  return program;
}

Played play(const Program& program, const std::string& text, const CoreOptions& options) {
  const Profile profile(options);
  const auto reader = read_trace(text, "t");
  Judge judge(profile);
  judge.start(program, visibility_of(*reader), {});
  return play_trace(*reader, judge);
}

const CoreOptions plain_core{.isa = Isa::parse("rv32imc_zicsr"), .machine_mode = true};

Verdict check_text(const std::string& text) { return play(small_program(), text, plain_core).verdict; }

std::string title_of(const std::string& text) { return check_text(text).failure.value_or(Failure{}).title; }

TEST(TraceCheck, PassesTheRunInEveryFormat) {
  for (const std::string& text : every_log) {
    const Verdict checked = check_text(text);
    EXPECT_EQ(checked.failure.value_or(Failure{}).detail, "") << text;
    EXPECT_EQ(checked.executed, 8);
  }
  EXPECT_EQ(play(small_program(), spike_log, plain_core).boot_rom, 3);
  EXPECT_EQ(check_text(csv_log).compared, 4);
}

TEST(TraceCheck, FailsWhatTheTraceShowsToBeWrong) {
  EXPECT_EQ(title_of(replaced(csv_log, "a2:000000ff", "a2:ffffffff")), "lbu: wrong rd_wdata");
  EXPECT_EQ(title_of(without_line(csv_log, "lbu")), "lbu: wrong rd_addr");
  EXPECT_EQ(title_of(replaced(spike_log, "0x80001101 0xff", "0x80001101 0xfe")), "sb: wrong memory write");
  EXPECT_EQ(title_of(replaced(spike_log, "(0x55fd)", "(0x55f9)")), "c.li: wrong insn");
  EXPECT_EQ(title_of(replaced(spike_log, "3 0x80001000", "0 0x80001000")), "addi: wrong mode");
  EXPECT_EQ(title_of(without_line(spike_log, "3 0x8000000a")), "c.li: wrong next pc");
  EXPECT_EQ(title_of(replaced(ibex_log, "x11:0xffffffff", "x11:0x000000ff")), "sb: wrong rs2_rdata");
  EXPECT_EQ(title_of(without_line(ibex_log, "ecall")), "lbu: wrong next pc");
  EXPECT_EQ(title_of(replaced(cv32e40p_log, "PA:80001200", "PA:80001204")), "sw: wrong memory write");
  EXPECT_EQ(title_of(replaced(cv32e40p_log, "x13=00000001", "x13=xxxxxxxx")), "rd_wdata is unknown");
  EXPECT_EQ(title_of(replaced(rvfi_log, "xxxxffxx 2", "xxxxfexx 2")), "sb: wrong bus write");
  EXPECT_EQ(title_of(without_line(rvfi_log, "w 19")), "sw: no bus write");
  EXPECT_THAT(check_text(replaced(ibex_log, "x12=", "x14=")).failure.value_or(Failure{}).detail, HasSubstr("t:6\n"));
}

TEST(TraceCheck, AWaiverCoversAFieldOfAnyFormat) {
  const Scratch scratch;
  const Target target = load_target(scratch.write(
      "a.toml", "extends = 'demo'\n[waiver.a]\ninstruction = 'sb'\nfield = 'mem_wdata'\nreason = 'known'"));
  CoreOptions options = plain_core;
  options.waivers = target.profile.waivers;
  const Verdict verdict =
      play(small_program(), replaced(spike_log, "0x80001101 0xff", "0x80001101 0xfe"), options).verdict;
  EXPECT_EQ(verdict.failure.value_or(Failure{}).title, "");
  EXPECT_THAT(verdict.unchecked.waived, testing::ElementsAre(1));
}

TEST(TraceCheck, ACsrThatResetLeavesOpenMayReadAsUnknown) {
  const auto title = [&](u32 csr_read) {
    Program program{.entry = 0x80000000, .ending = Ending::ecall};
    for (u64 at = 0; const u32 bits : {csr_read, 0x00000513U, 0x73U})
      program.add(program.entry + 4 * at++, bits, 4, Content::body);
    const std::string text =
        "rvfi 1 pc_rdata rd_addr rd_wdata\nr 1 0 80000000 b xxxxxxxx\nr 2 0 80000004 a 0\nr 3 0 80000008 0 0\nend 4 "
        "tohost\n";
    return play(program, text, plain_core).verdict.failure.value_or(Failure{}).title;
  };
  EXPECT_EQ(title(0x340025f3), "");                     // mscratch
  EXPECT_EQ(title(0x300025f3), "rd_wdata is unknown");  // mstatus
}

TEST(TraceCheck, NeverPassesATraceThatStopsEarly) {
  for (const std::string& text : every_log) {
    const std::size_t needed = text == rvfi_log ? text.find("end") : text == csv_log ? text.size() - 1 : text.size();
    for (std::size_t size = 0; size < needed; ++size) {
      try {
        ASSERT_TRUE(check_text(text.substr(0, size)).failure) << text.substr(0, size);
      } catch (const InputError& error) {
        ASSERT_THAT(error.what(), testing::StartsWith("t:"));
      }
    }
  }
}

// A self-checking program with traps, and every extension.
class TraceIss : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    ASSERT_EQ(scratch_.rvscout({"gen", "--isa", isa_, "--length", "1500", "--seed", "3", "--out", "."}).status, 0);
  }
  [[nodiscard]] Completed iss(Words arguments) const {
    arguments.insert(arguments.begin(), {"iss", program_});
    return scratch_.rvscout(arguments);
  }
  const Scratch scratch_;
  const std::string isa_ = GetParam() + "i" + modelled_extensions;
  const std::string program_ = "program_00000.elf";
};
INSTANTIATE_TEST_SUITE_P(, TraceIss, testing::Values("rv32", "rv64"), name_of);

TEST_P(TraceIss, ChecksAndComparesWhatItWrites) {
  for (const std::string format : {"rvfi", "spike", "csv"}) {
    ASSERT_EQ(iss({"--out", format, "--format", format}).status, 0);
    const Completed checked = iss({"--check", format});
    EXPECT_EQ(checked.status, 0) << checked.output;
    const Completed compared = scratch_.rvscout({"compare", "rvfi", format});
    EXPECT_EQ(compared.status, 0) << compared.output;
    const std::string text = scratch_.read(format);
    scratch_.write("half", text.substr(0, text.find('\n', text.size() / 2) + 1));
    EXPECT_EQ(iss({"--check", "half"}).status, format == "rvfi" ? 2 : 1);
    EXPECT_EQ(scratch_.rvscout({"compare", "half", format}).status, format == "rvfi" ? 2 : 1);
  }
  EXPECT_EQ(iss({"--out", program_}).status, 2);
  EXPECT_EQ(iss({"--out", "/dev/full"}).status, 3);
}

TEST_P(TraceIss, AgreesWithSpike) {
  if (!on_path("spike")) GTEST_SKIP() << "spike is not on the PATH";
  scratch_.must({"spike", "--isa=" + isa_, "--log-commits", "--log=commits", program_});
  scratch_.must({"spike", "--isa=" + isa_, "-l", "--log-commits", "--log=both", program_});
  ASSERT_EQ(iss({"--out", "ours", "--format", "spike"}).status, 0);
  for (const Completed& done : {iss({"--check", "commits"}), iss({"--check", "both"}), iss({"--reference", "spike"}),
                                scratch_.rvscout({"compare", "commits", "both"})}) {
    EXPECT_EQ(done.status, 0) << done.output;
  }
  // Our lines are Spike's, byte for byte, except where a CSR is read or written.
  const std::string theirs = scratch_.read("commits");
  const std::string ours = scratch_.read("ours");
  const auto their_lines = split(theirs, "\n");
  constexpr std::size_t kBootLines = 5;
  std::size_t at = kBootLines;
  for (const std::string_view line : split(ours, "\n")) {
    const std::string_view their_line = their_lines.at(at++);
    if (!mentions(line, "73)") && !mentions(line, "f3)")) {
      ASSERT_EQ(line, their_line);
    }
  }
}

TEST(TraceOfATarget, PassesOnThatTarget) {
  const Scratch scratch;
  for (const std::string& target : built_in_targets()) {
    scratch.must({rvscout_path(), "gen", target, "--count", "25", "--out", target + "-programs"});
    for (const fs::path& program : entries_of(scratch / (target + "-programs"), R"(.*\.elf)")) {
      fs::remove(scratch / "trace");
      scratch.must({rvscout_path(), "iss", program, "--target", target, "--out", "trace"});
      scratch.must({rvscout_path(), "iss", program, "--target", target, "--check", "trace"});
    }
  }
}

// The stand-in has the options of one version of Spike, and writes the model's own log.
TEST(TraceSpike, IsAskedForMisalignedAccessesInItsOwnVersionsWay) {
  const Scratch scratch;
  const std::string program = scratch.link("p", "la a0, scratch\nlw a1, 1(a0)");
  const auto with_spike = [&](const std::string& help, const std::string& accepted) {
    scratch.write("bin/spike", fmt::format(R"(#!/bin/sh
      [ "$1" = --help ] && exec echo {}
      case "$*" in *_zicclsm*--misaligned*) exit 1;; *{}*) exec '{}' iss program.elf --out spike.log --format spike;; esac)",
                                           help, accepted, rvscout_path()));
    fs::permissions(scratch / "bin/spike", fs::perms::owner_all);
    return scratch.run(
        {"env", "PATH=" + scratch / "bin:/usr/bin:/bin", rvscout_path(), "iss", program, "--reference", "spike"});
  };
  EXPECT_THAT(with_spike("--instructions --misaligned", "--misaligned").output, HasSubstr("Spike agrees"));
  EXPECT_THAT(with_spike("--instructions", "_zicclsm").output, HasSubstr("Spike agrees"));
  EXPECT_THAT(with_spike("--misaligned", "").output, HasSubstr("is too old"));
}

TEST(TraceSpike, SaysWhereSpikeDiffersOrCannotFollow) {
  if (!on_path("spike")) GTEST_SKIP() << "spike is not on the PATH";
  const Scratch scratch;
  const auto run = [&](const std::string& code) {
    return scratch.rvscout({"iss", scratch.link("p", code + "\n j pass"), "--reference", "spike"});
  };
  EXPECT_THAT(run("wfi").output, HasSubstr("Spike agrees"));
  const Completed first_page = run("lw a0, 16(zero)");
  EXPECT_EQ(first_page.status, 2);
  EXPECT_THAT(first_page.output, HasSubstr("debug module"));

  // A Spike that adds wrongly.
  const std::string real(trimmed(scratch.must({"sh", "-c", "command -v spike"})));
  scratch.write("bin/spike", fmt::format("#!/bin/sh\n{} \"$@\"\nsed -i 's/x10 0x0000002a/x10 0x0000002b/' spike.log\n",
                                         shell_word(real)));
  fs::permissions(scratch / "bin/spike", fs::perms::owner_all);
  const Completed wrong = scratch.run({"env", fmt::format("PATH={}:/usr/bin:/bin", scratch / "bin"), rvscout_path(),
                                       "iss", scratch.link("q", "addi a0, zero, 42\n j pass"), "--reference", "spike"});
  EXPECT_EQ(wrong.status, 1);
  EXPECT_THAT(wrong.output, HasSubstr("Spike differs: addi: wrong rd_wdata"));
}

}  // namespace
}  // namespace rvscout
