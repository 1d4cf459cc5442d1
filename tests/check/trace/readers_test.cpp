#include "base/rng.hpp"
#include "base/text.hpp"
#include "check/trace/line_builder.hpp"
#include "traces.hpp"

namespace rvscout {
namespace {

using Kind = RvfiEvent::Kind;
using Verdict = Comparison::Verdict;

std::string refusal_of(const std::string& text) {
  return refusal([&] { records_of(*read_trace(text, "t")); });
}

TEST(TraceText, ReadsAndWritesEveryRecord) {
  const std::string text =
      "rvfi 1 xlen=64 insn pc_rdata\nreset 1\nr 2 7 13 ffffffff8000x0X0\npc 3 8 80\nreg 4 1f x5\nintr 5\n"
      "w 6 100 xx12 3\nirq 7 880\nprotocol 8 address changed # in a stall\nunknown 9 data_req\nend 10 idle\n";
  RvfiReader reader(text, "t");
  std::string out;
  RvfiWriter writer(out, reader.fields(), reader.xlen());
  std::vector<RvfiEvent> events;
  for (RvfiEvent event; reader.next(event); writer.write(event)) events.push_back(event);
  EXPECT_EQ(out, text);
  EXPECT_TRUE(reader.ended());
  ASSERT_EQ(events.size(), 10);
  EXPECT_EQ(events[1].retirement[Field::pc_rdata], 0xffffffff80000000);
  EXPECT_EQ(events[1].unknown[index_of(Field::pc_rdata)], (UnknownDigits{0xf0f0, 0xf0}));
  EXPECT_EQ(events[1].retirement.fetch_waits, 7);
  EXPECT_FALSE(events[2].has_unknown);
  EXPECT_EQ(events[2].retirement[Field::insn], 0);
  EXPECT_EQ(events[5].data, (Number{0x12, {0xff00, 0}}));
  EXPECT_EQ(events[9].kind, Kind::end);
  EXPECT_EQ(events[9].line, 11);
}

TEST(TraceText, FormatsNumbersAsTheLibraryDoes) {
  Rng rng(1);
  for (unsigned i = 0; i < 2000; ++i) {
    const u64 value = rng.next() >> i % 64;
    LineBuilder::Space space;
    LineBuilder line(space);
    line.hex(value).put(" ").hex(value, 16).put(" ").hex(value, 4).put(" ").hex_byte(value).put(" ").decimal(value);
    ASSERT_EQ(line.text(), fmt::format("{0:x} {0:016x} {1:04x} {2:x} {0}", value, value & 0xffff, value & 0xff));
  }
}

TEST(TraceReaders, RecogniseEachFormatAndWhatItLeavesOut) {
  const auto describe = [](const std::string& text) {
    const auto reader = read_trace(text, "t");
    const TraceTraits& traits = reader->traits();
    return fmt::format("{} {} {}{}{}", traits.name(), traits.xlen, records_of(*reader).size(),
                       traits.omits_traps ? " traps" : "", traits.omits_silent ? " silent" : "");
  };
  EXPECT_EQ(describe(spike_log), "Spike's commit log 32 10 traps");
  EXPECT_EQ(describe(old_spike_log), "Spike's commit log 32 8");
  EXPECT_EQ(describe(ibex_log), "Ibex's tracer 32 8");
  EXPECT_EQ(describe(cv32e40p_log), "CV32E40P's tracer 32 8 traps");
  EXPECT_EQ(describe(csv_log), "riscv-dv's CSV 32 4 traps silent");
  EXPECT_EQ(describe(csv_log + "80001004,sw,,,20d52023,,,,\n"), "riscv-dv's CSV 32 5 traps");
  EXPECT_EQ(describe(rvfi_log), "rvscout's RVFI text 32 8");
}

TEST(TraceReaders, TakeTheWidthOfAnAccessFromTheInstruction) {
  const Record store = records_of(*read_trace(ibex_log, "t")).at(3);
  EXPECT_EQ(store[Field::mem_addr], 0x80001101);
  EXPECT_EQ(store[Field::mem_wmask], 1);
  EXPECT_EQ(store[Field::mem_wdata], 0xff);
  EXPECT_EQ(store[Field::mem_rmask], 0);
  EXPECT_EQ(store.values.cycle, 9);
  // CV32E40P prints rs2 first.
  EXPECT_EQ(records_of(*read_trace(cv32e40p_log, "t")).at(3)[Field::rs1_rdata], 0x80001000);
}

TEST(TraceReaders, ReadFilesAsPeopleSaveThem) {
  const Scratch scratch;
  for (const std::string& text : every_log) {
    std::string saved = "\xef\xbb\xbf";
    for (const std::string_view line : split(text, "\n")) saved += fmt::format("{} \r\n\r\n", line);
    const auto reader = open_trace(scratch.write("跟踪 1.log", saved + "\r\n  "));
    const Comparison result = compare_traces(*reader, *read_trace(text, "b"));
    EXPECT_EQ(result.verdict, Verdict::equal) << result.report;
    EXPECT_EQ(result.agreed, compare_texts(text, text).agreed);
    EXPECT_THAT(compare_texts("warning: a banner\n" + text, text).report, HasSubstr("skipped 1 line before"));
  }
  const std::string from_spreadsheet = "GPR;PC;pad\n\"a0:80001000\";80000000;\n;;\na1:ffffffff;80000008;";
  EXPECT_EQ(compare_texts(from_spreadsheet, csv_log, true).agreed, 2);
}

TEST(TraceReaders, NameThePlaceAndTheCause) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"", "t: the trace is empty"},
      {"hello\n", "not a trace in a known format"},
      {"core 0: 0x1000 (0x297) auipc t0, 0\ncore 0: 0x1004 (0x13) nop\n", "--log-commits"},
      {spike_log.substr(0, spike_log.size() - 3), "t:10: the trace is cut off"},
      {without_line(old_spike_log, "mem 0x80001200"), "t:16: the trace is cut off between"},
      {without_line(rvfi_log, "end"), "cut off: it has no `end`"},
      {csv_log.substr(0, csv_log.size() - 4), "t:5: the trace is cut off"},
      {spike_log + "core   1: 3 0x1000 (0x13)\n", "t:11: the log has a second hart"},
      {spike_log + "Hello, world\n", "t:11: `Hello, world` is no line of Spike's log"},
      {replaced(spike_log, "x11", "x41"), "t:6: there is no register 41"},
      {replaced(spike_log, "0xffffffff", "0xfffgffff"), "t:6: expected the register's value"},
      {replaced(ibex_log, "x11=0xffffffff", "x11="), "t:4: `x11=` has no value"},
      {replaced(ibex_log, "x11=0xffffffff", "x11=0xffff.fff"), "t:4: `x11=0xffff.fff`"},
      {replaced(csv_log, "10154603", "1.02E+07"), "t:4: the instruction is `1.02E+07`"},
      {replaced(csv_log, "a1:", "q1:"), "t:3: expected a register and its value"},
      {replaced(csv_log, "c.li,", ""), "t:3: "},
      {replaced(rvfi_log, "rvfi 1", "rvfi 3"), "t:1: the format's version is 3"},
      {replaced(rvfi_log, "insn", "inst"), "Did you mean `insn`?"},
      {replaced(rvfi_log, "0d 1 0", "0d 1"), "t:10: expected mem_wdata"},
      {replaced(rvfi_log, "0d 1 0", "0d 10000000000000000 0"), "t:10: expected rd_wdata"},
      {rvfi_log + "reset 30\n", "t:14: the trace goes on after `end`"},
      {"rvfi 1 insn\nend 1 tohost\n", "no whole retirements"},
  };
  for (const auto& [text, message] : cases) EXPECT_THAT(refusal_of(text), HasSubstr(message));
}

TEST(TraceReaders, GiveRecordsOrAnInputErrorForAnyBytes) {
  constexpr std::string_view kLetters = "0123456789afxXz \t\n\r,;:=\"()#c-";
  Rng rng(2);
  u64 refused = 0;
  constexpr unsigned kRounds = 12000;
  for (unsigned round = 0; round < kRounds; ++round) {
    std::string text = every_log[round % every_log.size()];
    for (u64 edits = 1 + rng.below(3); edits != 0; --edits) {
      const u64 at = rng.below(text.size());
      const char letter = rng.below(8) == 0 ? static_cast<char>(rng.next()) : kLetters[rng.below(kLetters.size())];
      text.replace(at, rng.below(3) == 0 ? rng.below(20) : 1, 1 + rng.below(2) * rng.below(20), letter);
    }
    // With nothing after its last byte, for the sanitizers.
    const std::vector<char> bytes(text.begin(), text.end());
    try {
      const Comparison result = compare_texts({bytes.data(), bytes.size()}, every_log[rng.below(every_log.size())]);
      ASSERT_FALSE(result.report.empty());
    } catch (const InputError&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, kRounds / 10);
  EXPECT_LT(refused, kRounds - kRounds / 10);
}

}  // namespace
}  // namespace rvscout
