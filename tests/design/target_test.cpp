#include "design/target/target.hpp"

#include "gen/generator.hpp"
#include "support/support.hpp"

namespace rvscout {
namespace {

TEST(TargetFile, FalseDropsAnyTable) {
  const Scratch scratch;
  const auto ibex_with = [&](const std::string& line) {
    return load_target(scratch.write("a.toml", "extends = 'ibex'\n" + line));
  };
  const Target local = ibex_with("rtl.package = false");
  EXPECT_FALSE(local.rtl.package);
  EXPECT_EQ(local.rtl.root, scratch / "");
  EXPECT_FALSE(ibex_with("waiver = false\ninterrupts = false\ncore.interrupt_priority = []").profile.debug);
  EXPECT_FALSE(ibex_with("waiver = false\ninterrupts.halt = false\ncore.debug = false").profile.debug);
  EXPECT_FALSE(ibex_with("simulator = false").commands);
  EXPECT_EQ(ibex_with("csr.mtvec = false").profile.find_csr(csr::mtvec)->writable, 0xfffffffd);
}

TEST(TargetFile, TheVendorsTemplatesCollectWhatTheToolsLeaveOutByDefault) {
  const Scratch scratch;
  const std::string vcs = scratch.must({rvscout_path(), "targets", "vcs"});
  for (const char* option : {"+assert\", \"-cm_libs", "+assert\", \"-cm_dir", "contassign", "mda+structarr"}) {
    EXPECT_THAT(vcs, HasSubstr(option));
  }
  scratch.must({rvscout_path(), "testbench", "demo", "--out", "tb"});
  for (const char* command : {"\nset_branch_scoring", "\nset_assign_scoring", " -sv_mda "}) {
    EXPECT_THAT(scratch.read("tb/rvscout_cover.ccf"), HasSubstr(command));
  }
}

TEST(TargetFile, ErrorsNameTheLineAndTheCause) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"core.user_mod = true", "`core.user_mod`: unknown key. Did you mean `user_mode`?"},
      {"core.pmp_entries = 65", "expected a number from 0 to 64"},
      {"core.pmp_entries = true", "expected a whole number"},
      {"core.isa = 'rv32i_zbx'", "unknown extension `zbx`"},
      {"core.misaligned = 'sometimes'", "expected one of: unknown, trap"},
      {"csr.mstatos.writable = 1", "Did you mean `mstatus`?"},
      {"ports.clock = 'a b'", "expected a port"},
      {"interrupts.local3 = 'x'", "local16 to local31"},
      {"memory = [{ base = 0, size = 0x1000 }]", "no executable region holds the reset address"},
      {"generator.ban = ['addi']", "cannot be banned"},
      {"generator.weights.alu = -1", "expected a number from 0"},
      {"generator.startup = 'addi a0, a0'", "addi"},
      {"custom = [{ name = 'x', encoding = '0000000 ..... ..... 000 ..... 0110011' }]", "overlaps add"},
      {"waiver.x = { instruction = 'add', field = 'trap', when = 'rd is 1', reason = '' }", "expected a comparison"},
      {"coverage.exclude = [{ points = 'toggle *' }]", "`coverage.exclude.reason` is missing"},
      {"simulator.run = 'vvp a.out'", "expected a list of words"},
      {"simulator.run = ['vvp', '{elff}']", "`{elff}` is not a placeholder here"},
      {"simulator = { build = ['cc', '{elf}'], run = ['a'] }", "`{elf}` is not a placeholder here"},
      {"simulator = { run = ['a'], coverage = '{build}/all.dat' }", "in the program's own folder"},
      {"simulator = { run = ['a'], database = '{job}/..' }", "in the program's own folder"},
      {"simulator.template = 'icarius'", "Did you mean `icarus`?"},
      {"simulator = { template = 'vcs', timeuot = 1 }", "Did you mean `timeout`?"},
      {"x = " + std::string(100'000, '['), "nested value depth"},
      {"x = '.' # .\x20" + std::string(50, '.'), "`x`: unknown key"},
      {fmt::format("x.{} = 1", fmt::join(std::string(500'000, 'x'), ".")), "at most 32 parts"},
      {fmt::format("device = [{}]", fmt::join(Words(257, "{ base = 0, size = 4 }"), ",")), "at most 256"},
      {"format = 2", "reads format 1"},
      {"core = = 1", "a.toml:3"},
  };
  const Scratch scratch;
  for (const auto& [line, message] : cases) {
    const std::string path = scratch.write("a.toml", "extends = 'demo'\n\n" + line + "\n");
    EXPECT_THAT(refusal([&] { load_target(path); }), testing::AllOf(HasSubstr("a.toml:3"), HasSubstr(message)))
        << line.substr(0, 80);
  }
  EXPECT_THAT(refusal([] { load_target("picorv"); }), HasSubstr("Did you mean `picorv32`?"));
}

TEST(TargetFile, EverySimulatorTemplateReads) {
  EXPECT_THAT(simulator_templates(), testing::ElementsAre("icarus", "questa", "vcs", "verilator", "xcelium"));
  for (const std::string& name : simulator_templates()) {
    const Target target = load_target({.name = "demo", .simulator = name});
    EXPECT_TRUE(target.commands && target.commands->use("{stimulus}")) << name;
    EXPECT_NE(target.digest, load_target("demo").digest);
  }
}

TEST(TargetFile, GivesTheSameProgramsHoweverItWasSaved) {
  std::string windows = "\xef\xbb\xbf";
  for (const char letter : replaced(std::string(built_in_target("demo")), "rv32imc_zicntr", "RV32IMC_Zicntr")) {
    windows += letter == '\n' ? std::string(" \r\n") : std::string(1, letter);
  }
  const Scratch scratch;
  const Target clean = load_target("demo");
  const Target saved = load_target(scratch.write("my 核心/a b.toml", windows));
  EXPECT_TRUE(Generator(clean.profile, clean.constraints).generate(Rng(1), 500) ==
              Generator(saved.profile, saved.constraints).generate(Rng(1), 500));
}

}  // namespace
}  // namespace rvscout
