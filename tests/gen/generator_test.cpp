#include "gen/generator.hpp"

#include <set>

#include "check/checker/ending.hpp"
#include "design/target/target.hpp"
#include "support/support.hpp"

namespace rvscout {
namespace {

// Runs a program from its image on a new model, and fails the test unless it passes.
template <class Visit>
void run(const Profile& profile, const Program& program, Visit&& visit) {
  Memory memory;
  program.load_into(memory);
  Hart hart(profile, memory);
  hart.reset(program.schedule.errors);
  for (u64 i = 0; i < program.schedule.steps; ++i) visit(hart.step());
  ASSERT_EQ(exit_code(program, hart), 0) << profile.isa.name();
}

Draft swarm_draft(const Generator& generator, Rng& rng) {
  return generator.drafter().program([&] { return Recipe::swarm(rng); }, rng);
}

Profile random_profile(Rng& rng) {
  std::string isa = rng.one_of({"rv32i", "rv32e", "rv64i"});
  for (const char* name :
       {"m", "a", "c", "_zicntr", "_zicond", "_zicsr", "_zifencei", "_zihpm", "_zcb", "_zba", "_zbb", "_zbc", "_zbs"}) {
    if (rng.one_in(2)) isa += name;
  }
  CoreOptions options;
  options.isa = Isa::parse(isa);
  options.machine_mode = options.isa.has(Ext::zicsr) && !rng.one_in(4);
  options.misaligned = static_cast<Misaligned>(rng.below(5));
  options.reserved_traps = rng.one_in(2);
  if (options.machine_mode) {
    options.user_mode = rng.one_in(2);
    options.pmp_entries = rng.one_of({0, 1, 4, 16, 64});
    options.pmp_grain = rng.one_of({4, 4, 8, 256});
    options.bus_errors = rng.below(8);
    options.hpm_counters = rng.below(3);
    if (rng.one_in(2)) options.interrupts = {20, kExternalInterrupt, kTimerInterrupt};
  }
  return Profile(options);
}

TEST(Generator, EveryProgramEndsOnAnyLegalSubset) {
  Rng rng(6);
  for (int round = 0; round < 150; ++round) {
    const Profile profile = random_profile(rng);
    Constraints constraints;
    constraints.memory = {rng.one_in(2) ? Region{0, bit(rng.one_of({32U, std::min(profile.isa.xlen, 40U)}))}
                                        : Region{profile.reset_address, 0x10000}};
    constraints.self_checking = rng.one_in(3);
    Generator generator(profile, constraints);
    for (int i = 0; i < 8; ++i) {
      Draft draft = swarm_draft(generator, rng);
      // A draft stays valid with any of its items removed.
      for (Packet& packet : draft.packets)
        std::erase_if(packet.items, [&](const Item&) { return i % 2 != 0 && rng.one_in(2); });
      SCOPED_TRACE(fmt::format("round {}, program {}", round, i));
      run(profile, generator.bind(draft), [&](const Step& step) {
        ASSERT_TRUE(profile.machine_mode || !step.trap);
        ASSERT_TRUE(constraints.memory[0].contains(step.pc));
        ASSERT_TRUE(step.accesses.back().done == 0 || constraints.memory[0].contains(step.accesses.back().address));
      });
    }
  }
}

TEST(Generator, DependsOnTheDraftAlone) {
  const Target demo = load_target("demo");
  Generator used(demo.profile, demo.constraints);
  Rng rng(7);
  for (int i = 0; i < 20; ++i) {
    const Draft draft = swarm_draft(used, rng);
    EXPECT_TRUE(used.bind(draft) == Generator(demo.profile, demo.constraints).bind(draft));
  }
}

TEST(Generator, RunsAlmostAllOfTheBody) {
  const Target demo = load_target("demo");
  Generator generator(demo.profile, demo.constraints);
  Rng rng(8);
  double lowest = 1;
  double sum = 0;
  constexpr int kPrograms = 200;
  for (int i = 0; i < kPrograms; ++i) {
    const Program& program = generator.bind(swarm_draft(generator, rng));
    std::set<u64> executed;
    run(demo.profile, program, [&](const Step& step) { executed.insert(step.pc); });
    double count = 0;
    for (const Span& span : program.spans) {
      if (span.content != Content::body) continue;
      count += static_cast<double>(
          std::distance(executed.lower_bound(span.address), executed.lower_bound(span.address + span.size)));
    }
    const double share = count / static_cast<double>(program.body_instructions);
    lowest = std::min(lowest, share);
    sum += share;
  }
  fmt::print("executed: {:.4f} on average, {:.4f} at least\n", sum / kPrograms, lowest);
  EXPECT_GE(lowest, 0.95);
  EXPECT_LT(lowest, 1) << "taken branches should have some instructions in their shadow";
}

TEST(Generator, LengthCountsEmittedInstructions) {
  const Target demo = load_target("demo");
  Generator generator(demo.profile, demo.constraints);
  for (const u64 length : {1, 100, 100'000}) {
    EXPECT_THAT(generator.generate(Rng(9), length).body_instructions,
                testing::AllOf(testing::Ge(length), testing::Lt(length + 30)));
  }
}

TEST(Generator, KeepsToTheUsersConstraints) {
  const Scratch scratch;
  const Target target = load_target(scratch.write("a.toml", R"(
    extends = "demo"
    memory = [{ base = 0x8000_0000, size = 0x10000, access = "rx" }, { base = 0x2000, size = 0x2000, access = "rw" }]
    custom = [{ name = "mine", encoding = "0000000 ..... ..... 000 ..... 0001011" }]
    [generator]
    weights = { mul = 20 }
    ban = ["div", "sra", "misaligned", "wait"]
    reserved_registers = ["gp", "x4"]
    startup = "li gp, 0x1234"
  )"));
  Generator generator(target.profile, target.constraints);
  Rng rng(10);
  std::map<std::string, int> counts;
  for (int i = 0; i < 100; ++i) {
    const Draft draft = generator.drafter().program(Recipe::uniform, rng);
    int index = 0;
    run(target.profile, generator.bind(draft), [&](const Step& step) {
      const Instruction& instruction = step.instruction;
      if (++index == 2) {
        ASSERT_EQ(step.rd().value, 0x1234);
      }
      if (index <= 2 || instruction.op == nullptr) return;
      ++counts[instruction.op->name];
      ASSERT_EQ((bit(instruction.rd) | bit(instruction.rs1) | bit(instruction.rs2)) & (bit(3) | bit(4)), 0);
      ASSERT_TRUE(!step.accesses.back().writes() ||
                  target.constraints.memory[1].contains(step.accesses.back().address));
      ASSERT_TRUE(step.trap != Cause::load_misaligned && step.trap != Cause::store_misaligned);
    });
  }
  EXPECT_EQ(counts["div"] + counts["remu"] + counts["sra"] + counts["wfi"], 0);
  EXPECT_GT(counts["mine"], 0);
  EXPECT_GT(counts["mulh"], 10 * counts["xor"]);
}

TEST(Generator, BlamesTheTargetForAStrayProgramOnlyIfItIsTheCause) {
  const Scratch scratch;
  const Target harmless = load_target(scratch.write("a.toml", "extends = 'demo'\ngenerator.startup = 'nop'"));
  // No draft of ours pins a jump, so this one stands for a bug in the generator.
  Generator generator(harmless.profile, harmless.constraints);
  Rng rng(1);
  Draft draft = generator.drafter().program(Recipe::uniform, rng);
  draft.pins = {{.bits = Instruction{harmless.profile.set().find("jal")}.encode()}};
  draft.packets.at(0).items.at(0) = {.pin = 1, .kind = kind_of(Class::alu)};
  EXPECT_THAT([&] { generator.bind(draft); }, testing::ThrowsMessage<ToolError>(HasSubstr("a bug in rvscout")));

  const Completed done = scratch.rvscout(
      {"gen", scratch.write("a.toml", "extends = 'demo'\ncsr.mepc.writable = 0"), "--count", "20", "--out", "a"});
  EXPECT_EQ(done.status, 2);
  EXPECT_THAT(done.output, HasSubstr("`csr.mepc` cannot hold"));
}

TEST(Generator, SaysWhenMemoryIsTooSmall) {
  const Profile profile = Profile::portable(Isa::parse("rv32i"));
  Constraints constraints;
  constraints.memory = {{profile.reset_address, 0x1000}};
  EXPECT_THAT(refusal([&] { Generator(profile, constraints).generate(Rng(1), 10'000); }), HasSubstr("too small"));
}

}  // namespace
}  // namespace rvscout
