#include "arch/isa/assembly.hpp"
#include "base/rng.hpp"
#include "base/text.hpp"
#include "support/support.hpp"

namespace rvscout {
namespace {

TEST(IsaString, IsReadAsPeopleWriteIt) {
  EXPECT_EQ(Isa::parse("RV32IMC_Zicsr").name(), "rv32imc_zicsr");
  EXPECT_EQ(Isa::parse("rv64i2p1_m2p0_zicsr2p0").name(), "rv64im_zicsr");
  EXPECT_EQ(Isa::parse("rv32imczicsr_zifencei").name(), "rv32imc_zicsr_zifencei");
  EXPECT_EQ(Isa::parse("rv32ib").name(), "rv32i_zba_zbb_zbs");
  EXPECT_EQ(Isa::parse("rv32ec").registers(), 16);
  EXPECT_EQ(Isa::parse("rv64gcv").untested, (Words{"f", "d", "v"}));
}

TEST(IsaString, NamesWhatIsWrong) {
  EXPECT_THAT(refusal([] { Isa::parse("rv32i_zicrs"); }), HasSubstr("Did you mean `zicsr`?"));
  EXPECT_THAT(refusal([] { Isa::parse("rv128i"); }), HasSubstr("expected rv32 or rv64"));
  EXPECT_THAT(refusal([] { Isa::parse(""); }), HasSubstr("expected rv32 or rv64"));
}

TEST(InstructionTable, OverlapsOnlyWhereOneOpIsASpecialCaseOfAnother) {
  for (const std::string base : {"rv32i", "rv64i"}) {
    const InstructionSet set(Isa::parse(base + modelled_extensions));
    for (const Op& a : set.ops()) {
      for (const Op& b : set.ops()) {
        if (a.id == b.id || ((a.match ^ b.match) & a.mask & b.mask) != 0) continue;
        const u32 common = a.mask & b.mask;
        EXPECT_TRUE(a.mask != b.mask && (common == a.mask || common == b.mask)) << a.name << " and " << b.name;
      }
    }
  }
}

TEST(Extensions, AreProbedOnlyByInstructionsOfTheirOwn) {
  const InstructionSet set(Isa::widest(32));
  for (const Extension& extension : all_extensions()) {
    for (const std::string_view sample : extension.samples) {
      for (const std::string_view line : split(sample, ";")) {
        const Op* op = set.find(split(line, " ").at(0));
        EXPECT_TRUE(op == nullptr || op->also_in.empty()) << line;
      }
    }
  }
}

TEST(InstructionTable, EncodesAndAssemblesWhatItDecodes) {
  Rng rng(1);
  for (const std::string base : {"rv32i", "rv32e", "rv64i"}) {
    const InstructionSet set(Isa::parse(base + modelled_extensions));
    int checked = 0;
    for (int i = 0; i < 8000; ++i) {
      const Op& op = rng.pick(set.ops());
      const u32 bits = op.match | (rng.next() & ~op.mask & low_mask(8 * op.size));
      if (!reassembles(set, bits)) continue;
      ++checked;
      ASSERT_EQ(set.decode(bits).encode(), bits) << op.name;
      ASSERT_EQ(assemble(set, disassemble(set, bits)), std::vector<u32>{bits}) << disassemble(set, bits);
    }
    EXPECT_GT(checked, 2000);
  }
}

}  // namespace
}  // namespace rvscout
