// The C interface, as a testbench sees it. The reference model plays the core.
#include <future>
#include <regex>
#include <set>

#include "arch/iss/hart.hpp"
#include "arch/program/elf.hpp"
#include "capi/rvscout.h"
#include "design/target/target.hpp"
#include "support/support.hpp"

namespace rvscout {
namespace {

using testing::StartsWith;
using Fields = std::array<uint64_t, RVSCOUT_FIELDS>;

struct Report {
  const Step& step;
  Fields values{};
  Fields unknown{};
  bool on_bus = true;
};
using Meddler = std::function<void(Report&)>;

u8 bytes_read(const Step& step) { return step.accesses.front().reads() ? step.accesses.front().done : 0; }
u8 bytes_written(const Step& step) { return step.accesses.back().writes() ? step.accesses.back().done : 0; }

Fields fields_of(const Step& step, u64 order) {
  const Instruction& instruction = step.instruction;
  return {order,
          step.bits,
          step.trap ? 1U : 0U,
          0,
          index_of(step.mode),
          step.pc,
          step.next_pc,
          instruction.rs1,
          step.rs1_value,
          instruction.rs2,
          step.rs2_value,
          step.rd().index,
          step.rd().value,
          step.accesses.front().address,
          bytes_read(step),
          bytes_written(step),
          step.loaded(),
          step.accesses.back().data};
}

// A testbench with its own memory, which plays no schedule.
class Bench {
 public:
  explicit Bench(int features = 0, const char* strategy = "swarm", u64 seed = 1, const char* target = nullptr)
      : features_(features) {
    // The model keeps no cycle count, so programs must not set it.
    const Scratch scratch;
    const std::string own =
        scratch.write("core.toml", "extends = 'demo'\ncsr.mcycle.use = 'read'\ncsr.mcycleh.use = 'read'");
    session = rvscout_open(target != nullptr ? target : own.c_str(), strategy, seed, features);
  }
  Bench(const Bench&) = delete;
  Bench& operator=(const Bench&) = delete;
  ~Bench() { rvscout_close(session); }

  // Runs the program that has been taken up, for at most `steps`, and finishes it.
  int run(const Meddler& meddle = {}, u64 steps = 100'000) {
    Memory memory;
    load_image(memory);
    Hart hart(profile_, memory);
    hart.reset({});
    int verdict = rvscout_start(session);
    for (u64 order = 0; verdict == RVSCOUT_RUNNING && order < steps; ++order) {
      Report report{hart.step()};
      const Step& step = report.step;
      report.values = fields_of(step, order);
      if (meddle) meddle(report);
      if (const MemoryAccess& store = step.accesses.back();
          store.writes() && report.on_bus && (features_ & RVSCOUT_NO_BUS_WRITES) == 0) {
        const unsigned lane = store.address % 4;
        rvscout_write(session, store.address, 4, store.data << 8 * lane, store.done << lane);
      }
      rvscout_retire(session, report.values.data(), report.unknown.data());
      verdict = rvscout_tick(session);
    }
    return rvscout_finish(session);
  }
  int run_next(const Meddler& meddle = {}, u64 steps = 100'000) {
    EXPECT_EQ(rvscout_next(session), 0) << error();
    return run(meddle, steps);
  }
  void load_image(Memory& memory) const {
    for (int segment = 0; segment < rvscout_segment_count(session); ++segment) {
      const u64 address = rvscout_segment_address(session, segment);
      for (int i = 0, size = rvscout_segment_size(session, segment); i < size; ++i) {
        memory.write(address + i, 1, rvscout_segment_byte(session, segment, i));
      }
    }
  }

  [[nodiscard]] std::string error() const { return rvscout_error(session); }
  [[nodiscard]] std::string failure() const { return rvscout_failure(session); }
  [[nodiscard]] std::string summary() const { return rvscout_summary(session); }
  // The error of a call that must be refused.
  [[nodiscard]] std::string refused(i64 result) const { return result == RVSCOUT_ERROR ? error() : "not refused"; }

  rvscout_session* session;

 private:
  int features_;
  Profile profile_ = load_target("demo").profile;
};

TEST(CApi, PassesARightCoreAndCountsItsCoverage) {
  Bench bench;
  for (int i = 0; i < 20; ++i) ASSERT_EQ(bench.run_next(), RVSCOUT_PASSED) << bench.failure();
  EXPECT_EQ(bench.failure(), "");
  int hit = 0;
  for (int i = 0; i < rvscout_point_count(bench.session); ++i) hit += rvscout_point_hits(bench.session, i) > 0 ? 1 : 0;
  EXPECT_GT(hit, 500);
  EXPECT_EQ(hit, rvscout_covered(bench.session));
  EXPECT_LT(hit, rvscout_total(bench.session));
  EXPECT_THAT(bench.summary(), testing::AllOf(StartsWith("20 programs: 20 passed, 0 failed"), HasSubstr("bus errors")));
}

TEST(CApi, ProgramsNeedOnlyWhatTheTestbenchPlays) {
  using Names = std::set<std::string>;
  const auto records = [](int features) {
    const Bench bench(features);
    Names found;
    for (int i = 0; i < 100; ++i) {
      rvscout_next(bench.session);
      const std::string text = rvscout_schedule(bench.session);
      const Schedule schedule = parse_schedule(text, "schedule");
      if (!schedule.errors.empty()) found.insert("error");
      if (schedule.reset_at != 0) found.insert("reset");
      if (schedule.wakes != 0) found.insert("wake");
      for (const Cue& cue : schedule.cues) {
        if (cue.kind == Cue::Kind::interrupt) found.insert("interrupt");
        if (cue.stalls.fetch != 0 || cue.stalls.data != 0) found.insert("stall");
      }
      rvscout_finish(bench.session);
    }
    return found;
  };
  EXPECT_EQ(records(0), Names{});
  EXPECT_EQ(records(RVSCOUT_WAITS), Names{"stall"});
  EXPECT_EQ(records(RVSCOUT_INTERRUPTS), (Names{"interrupt", "wake"}));
  EXPECT_EQ(records(RVSCOUT_BUS_ERRORS | RVSCOUT_RESETS), (Names{"error", "reset"}));
}

TEST(CApi, AWrongResultFailsAndAResetDoesNotUndoThat) {
  Bench bench;
  const auto wrong_then_reset = [&](Report& report) {
    if (report.step.writes.empty()) return;
    ++report.values[RVSCOUT_RD_WDATA];
    EXPECT_EQ(rvscout_retire(bench.session, report.values.data(), nullptr), RVSCOUT_FAILED);
    EXPECT_EQ(rvscout_start(bench.session), RVSCOUT_FAILED);
  };
  EXPECT_EQ(bench.run_next(wrong_then_reset), RVSCOUT_FAILED);
  EXPECT_THAT(bench.failure(), testing::AllOf(HasSubstr("wrong rd_wdata"), HasSubstr("expected  0x")));
  EXPECT_EQ(rvscout_covered(bench.session), 0);
  EXPECT_EQ(bench.run_next(), RVSCOUT_PASSED) << bench.failure();
}

TEST(CApi, AProgramPassesOnlyByReachingItsEnd) {
  Bench bench;
  for (const u64 steps : {0, 100}) {
    EXPECT_EQ(bench.run_next({}, steps), RVSCOUT_FAILED);
    EXPECT_THAT(bench.failure(), HasSubstr("stopped before the program's end"));
  }
  rvscout_next(bench.session);
  EXPECT_EQ(rvscout_finish(bench.session), RVSCOUT_FAILED) << "it never started";

  rvscout_next(bench.session);
  int verdict = rvscout_start(bench.session);
  for (int cycle = 0; cycle < 20'000 && verdict == RVSCOUT_RUNNING; ++cycle) verdict = rvscout_tick(bench.session);
  EXPECT_THAT(bench.failure(), StartsWith("hang: nothing runs after reset"));
}

TEST(CApi, StoresMustShowOnTheBusUnlessTheTestbenchSaysThatItCannotSeeIt) {
  Bench watching;
  EXPECT_EQ(watching.run_next([](Report& report) { report.on_bus = false; }), RVSCOUT_FAILED);
  EXPECT_THAT(watching.failure(), HasSubstr("no bus write"));
  Bench blind(RVSCOUT_NO_BUS_WRITES);
  EXPECT_EQ(blind.run_next(), RVSCOUT_PASSED) << blind.failure();
  EXPECT_THAT(blind.summary(), HasSubstr("writes on the bus"));
  EXPECT_EQ(blind.run_next([](Report& report) { ++report.values[RVSCOUT_MEM_WDATA]; }), RVSCOUT_FAILED);
}

TEST(CApi, AnInterruptThatIsReportedMustBeTaken) {
  const Scratch scratch;
  const std::string program = scratch.link("a", "li t0, 0x80\ncsrw mie, t0\ncsrsi mstatus, 8\n.rept 40\nnop\n.endr");
  Bench bench;
  rvscout_load(bench.session, program.c_str());
  EXPECT_EQ(bench.run(), RVSCOUT_PASSED) << bench.failure();
  rvscout_load(bench.session, program.c_str());
  EXPECT_EQ(bench.run([&](Report&) { rvscout_set_lines(bench.session, 0x80); }), RVSCOUT_FAILED);
  EXPECT_THAT(bench.failure(), HasSubstr("interrupt not taken"));
}

TEST(CApi, AnUnknownBitFailsInEveryField) {
  const Words names{"order",    "insn",     "trap",      "intr",      "mode",      "pc_rdata",
                    "pc_wdata", "rs1_addr", "rs1_rdata", "rs2_addr",  "rs2_rdata", "rd_addr",
                    "rd_wdata", "mem_addr", "mem_rmask", "mem_wmask", "mem_rdata", "mem_wdata"};
  const Scratch scratch;
  const std::string program = scratch.link("a", "la a0, scratch\nlw a1, 0(a0)\nsw a1, 4(a0)");
  Bench bench;
  for (int field = 0; field < RVSCOUT_FIELDS; ++field) {
    rvscout_load(bench.session, program.c_str());
    EXPECT_EQ(bench.run([&](Report& report) { report.unknown.at(field) = 1; }), RVSCOUT_FAILED);
    EXPECT_THAT(bench.failure(), StartsWith("mismatch: " + names[field] + " is unknown\n"));
  }
}

TEST(CApi, BitsThatRvfiLeavesFreeMayBeUnknown) {
  Bench bench;
  ASSERT_EQ(rvscout_omit_field(bench.session, RVSCOUT_MODE), 0);
  const auto blur = [](Report& report) {
    const Step& step = report.step;
    const auto beyond = [](u8 bytes) { return ~low_mask(8 * std::popcount(bytes)); };
    report.unknown[RVSCOUT_MODE] = 3;
    if (step.instruction.rs2 == 0) report.unknown[RVSCOUT_RS2_RDATA] = ~u64{0};
    if (step.writes.empty()) report.unknown[RVSCOUT_RD_WDATA] = ~u64{0};
    if (bytes_read(step) == 0 && bytes_written(step) == 0) report.unknown[RVSCOUT_MEM_ADDR] = ~u64{0};
    report.unknown[RVSCOUT_MEM_RDATA] = beyond(bytes_read(step));
    report.unknown[RVSCOUT_MEM_WDATA] = beyond(bytes_written(step));
  };
  for (int i = 0; i < 5; ++i) EXPECT_EQ(bench.run_next(blur), RVSCOUT_PASSED) << bench.failure();
  EXPECT_THAT(bench.summary(), HasSubstr("rvfi_mode"));
}

TEST(CApi, TheStrategySeeksTheTestbenchsOwnPoints) {
  // A point for each triple of registers in a division.
  constexpr int kPoints = 1 << 15;
  const auto divisions = [](bool reports) {
    Bench bench(0, "scout");
    for (int i = 0; i < kPoints; ++i) rvscout_add_point(bench.session, fmt::format("division{}", i).c_str());
    int count = 0;
    const auto watch = [&](Report& report) {
      const Instruction& seen = report.step.instruction;
      if (seen.op == nullptr || seen.op->cls != Class::div) return;
      ++count;
      if (reports) rvscout_hit(bench.session, seen.rd << 10 | seen.rs1 << 5 | seen.rs2);
    };
    for (int i = 0; i < 150; ++i) EXPECT_EQ(bench.run_next(watch), RVSCOUT_PASSED) << bench.failure();
    EXPECT_STREQ(rvscout_point_name(bench.session, 5), "division5");
    return count;
  };
  EXPECT_GT(divisions(true), 2 * divisions(false));
}

TEST(CApi, SessionsOnTwoThreadsShareNothing) {
  const auto summary = [](u64 seed) {
    Bench bench(0, "", seed);
    for (int i = 0; i < 20; ++i) bench.run_next();
    return bench.summary();
  };
  auto other = std::async(std::launch::async, summary, 1);
  const std::string own = summary(1);
  EXPECT_EQ(own, other.get());
  EXPECT_NE(own, summary(2));
}

TEST(CApi, SavedProgramsHoldTheSameImageAndLoadAgain) {
  const Scratch scratch;
  Bench bench;
  const std::string stem = scratch / "新 folder/p";
  rvscout_next(bench.session);
  for (const char* format : {"elf", "asm", "hex", "bin"})
    EXPECT_EQ(rvscout_save(bench.session, stem.c_str(), format), 0);
  for (const char* extension : {".S", ".hex", ".bin"}) EXPECT_TRUE(fs::exists(stem + extension));
  const Program saved = read_elf(stem + ".elf");
  EXPECT_EQ(saved.entry, rvscout_entry(bench.session));
  EXPECT_EQ(to_text(saved.schedule), rvscout_schedule(bench.session));
  ASSERT_EQ(bench.run(), RVSCOUT_PASSED);
  const int covered = rvscout_covered(bench.session);
  ASSERT_EQ(rvscout_load(bench.session, (stem + ".elf").c_str()), 0);
  EXPECT_EQ(bench.run(), RVSCOUT_PASSED);
  EXPECT_EQ(rvscout_covered(bench.session), covered);

  const Bench playing(RVSCOUT_INTERRUPTS, "random");
  rvscout_next(playing.session);
  rvscout_save(playing.session, stem.c_str(), "elf");
  EXPECT_THAT(bench.refused(rvscout_load(bench.session, (stem + ".elf").c_str())), HasSubstr("RVSCOUT_INTERRUPTS"));
}

TEST(CApi, ASessionThatCannotOpenKeepsItsError) {
  const Bench misnamed(0, "", 1, "dmeo");
  EXPECT_THAT(misnamed.refused(rvscout_next(misnamed.session)), HasSubstr("Did you mean `demo`"));
  EXPECT_THAT(Bench(0, "swam").error(), HasSubstr("Did you mean `swarm`"));
  EXPECT_THAT(Bench(0, nullptr).error(), HasSubstr("`strategy` is null"));
  EXPECT_THAT(Bench(64).error(), HasSubstr("`features` is 64"));
  EXPECT_THAT(Bench(RVSCOUT_PLAYER | RVSCOUT_NO_BUS_WRITES).error(), HasSubstr("cannot go with"));
  EXPECT_EQ(rvscout_tick(nullptr), RVSCOUT_ERROR);
  EXPECT_STREQ(rvscout_summary(nullptr), "");
  EXPECT_THAT(rvscout_error(nullptr), HasSubstr("null"));
  rvscout_close(nullptr);
}

TEST(CApi, MisuseIsRefusedAndChangesNothing) {
  Bench bench;
  rvscout_session* s = bench.session;
  uint64_t data = 0;
  EXPECT_THAT(bench.refused(rvscout_start(s)), StartsWith("rvscout_start: no program"));
  EXPECT_THAT(bench.refused(rvscout_finish(s)), HasSubstr("rvscout_next"));
  EXPECT_THAT(bench.refused(rvscout_entry(s)), HasSubstr("rvscout_next"));
  EXPECT_THAT(bench.refused(rvscout_omit_field(s, RVSCOUT_PC_RDATA)), HasSubstr("without pc_rdata"));
  EXPECT_THAT(bench.refused(rvscout_load(s, "absent.elf")), HasSubstr("absent.elf"));
  ASSERT_EQ(rvscout_next(s), 0);
  EXPECT_EQ(bench.error(), "");
  EXPECT_THAT(bench.refused(rvscout_next(s)), HasSubstr("rvscout_finish"));
  EXPECT_THAT(bench.refused(rvscout_tick(s)), HasSubstr("rvscout_start"));
  EXPECT_THAT(bench.refused(rvscout_add_point(s, "late")), HasSubstr("before the first program"));
  EXPECT_THAT(bench.refused(rvscout_segment_byte(s, 0, -1)), HasSubstr("`offset` is -1"));
  EXPECT_THAT(bench.refused(rvscout_save(s, "p", "srec")), HasSubstr("`srec`"));
  ASSERT_EQ(rvscout_start(s), RVSCOUT_RUNNING);
  EXPECT_THAT(bench.refused(rvscout_retire(s, nullptr, nullptr)), HasSubstr("`values` is null"));
  EXPECT_THAT(bench.refused(rvscout_write(s, 0, 3, 0, 1)), HasSubstr("`bytes` is 3"));
  EXPECT_THAT(bench.refused(rvscout_write(s, 0, 4, 0, 16)), HasSubstr("`strobe` is 16"));
  EXPECT_THAT(bench.refused(rvscout_read(s, 0, 4, RVSCOUT_DATA, &data)), HasSubstr("RVSCOUT_PLAYER"));
  EXPECT_THAT(bench.refused(rvscout_hit(s, 0)), HasSubstr("rvscout_add_point"));
  EXPECT_EQ(bench.run(), RVSCOUT_PASSED) << bench.failure();
  EXPECT_THAT(bench.refused(rvscout_finish(s)), HasSubstr("no program is running"));
}

std::set<std::string> matches(const std::string& text, const char* pattern) {
  const std::regex expression(pattern);
  return {std::sregex_token_iterator(text.begin(), text.end(), expression, 1), {}};
}

TEST(CApi, TheLibraryTheHeaderAndThePackageHaveTheSameCalls) {
  const Scratch scratch;
  const std::string header = SOURCE_DIR "/src/capi/rvscout.h";
  const auto declared = matches(read_file(header), R"(\n\w[\w *]* (rvscout_\w+)\()");
  EXPECT_GT(declared.size(), 30);
  EXPECT_EQ(matches(scratch.must({"nm", "-D", "--defined-only", BINARY_DIR "/librvscout.so"}), R"( \w (\S+)\n)"),
            declared);
  EXPECT_EQ(matches(read_file(SOURCE_DIR "/sv/rvscout_pkg.sv"), R"("DPI-C" function \w+ (\w+))"), declared);
  scratch.must({"gcc", "-std=c99", "-pedantic", "-Werror", "-fsyntax-only", header});
}

#ifndef __SANITIZE_ADDRESS__
TEST(CApi, TheLibrarySharesNoCxxCodeWithTheSimulator) {
  const Scratch scratch;
  EXPECT_THAT(scratch.must({"ldd", BINARY_DIR "/librvscout.so"}), Not(testing::ContainsRegex("stdc|gcc_s|gomp")));
  EXPECT_THAT(scratch.must({"nm", "-D", BINARY_DIR "/librvscout.so"}), Not(testing::ContainsRegex("U _Z|GLIBCXX")));
}
#endif

}  // namespace
}  // namespace rvscout
