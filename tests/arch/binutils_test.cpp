// The instruction table against assemblers and disassemblers that others wrote.
#include <set>

#include "arch/isa/assembly.hpp"
#include "arch/isa/csr.hpp"
#include "base/rng.hpp"
#include "base/text.hpp"
#include "gen/subjects.hpp"
#include "support/support.hpp"

namespace rvscout {
namespace {

constexpr std::string_view kKnownToBinutils = "imac_zicsr_zifencei_zba_zbb_zbc_zbkb_zbs";

void append(std::string& bytes, u32 bits) {
  bytes.append(reinterpret_cast<const char*>(&bits), instruction_size(bits));
}

// `assembler` turns a.S into a.o.
void expect_same_bits(const std::string& isa, const Words& assembler) {
  const InstructionSet set(Isa::parse(isa));
  Rng rng(2);
  std::string text = ".option norelax\n";
  std::vector<u32> wanted;
  for (const Op& op : set.ops()) {
    int forms = 0;
    for (int tries = 0; tries < 100'000 && forms < 60; ++tries) {
      // A fence can be written only with its reserved fields zero.
      const u32 bits = random_operands(op, rng) & (op.cls == Class::fence ? op.mask | op.imm.insert(-1) : ~0U);
      // LLVM refuses the names of CSRs that only RV32 has.
      const bool high_half =
          op.cls == Class::csr && (csr::name(bits >> 20).ends_with('h') || csr::is_pmpcfg(bits >> 20));
      if ((high_half && set.isa().xlen == 64) || set.decode(bits).op != &op || !reassembles(set, bits)) continue;
      text += fmt::format(".option push\n{}\n{}\n.option pop\n", op.compressed() ? "" : ".option norvc",
                          disassemble(set, bits));
      wanted.push_back(bits);
      ++forms;
    }
    EXPECT_EQ(forms, 60) << op.name;
  }
  const Scratch scratch;
  scratch.write("a.S", text);
  scratch.must(assembler);
  scratch.must({"riscv64-unknown-elf-objcopy", "-O", "binary", "-j", ".text", "a.o", "a.bin"});
  const std::string theirs = scratch.read("a.bin");
  std::string ours;
  for (const u32 bits : wanted) {
    const std::size_t at = ours.size();
    append(ours, bits);
    ASSERT_EQ(theirs.substr(at, ours.size() - at), ours.substr(at)) << disassemble(set, bits);
  }
}

class ByXlen : public testing::TestWithParam<int> {};
INSTANTIATE_TEST_SUITE_P(Binutils, ByXlen, testing::Values(32, 64));

TEST_P(ByXlen, AssemblesOurTextToOurBits) {
  const std::string isa = fmt::format("rv{}{}", GetParam(), kKnownToBinutils);
  expect_same_bits(isa, {"riscv64-unknown-elf-as", "-march=" + isa, "-o", "a.o", "a.S"});
}

TEST_P(ByXlen, LlvmAgreesOnTheNewerExtensionsToo) {
  if (!on_path("llvm-mc-19")) GTEST_SKIP() << "llvm-mc-19 is not installed";
  expect_same_bits(fmt::format("rv{}i{}", GetParam(), modelled_extensions),
                   {"llvm-mc-19", fmt::format("-triple=riscv{}", GetParam()),
                    "-mattr=+m,+a,+c,+zicond,+zcb,+zba,+zbb,+zbc,+zbkb,+zbs", "-filetype=obj", "-o", "a.o", "a.S"});
}

// Every 16-bit pattern, and words one bit away from each 32-bit op.
TEST_P(ByXlen, RefusesWhatWeCallIllegal) {
  const std::string isa = fmt::format("rv{}{}", GetParam(), kKnownToBinutils);
  const InstructionSet set(Isa::parse(isa));
  std::vector<u32> words;
  for (u32 bits = 1; bits < 0x10000; ++bits) {
    if (instruction_size(bits) == 2) words.push_back(bits);
  }
  Rng rng(3);
  for (const Op& op : set.ops()) {
    for (unsigned flipped = 2; flipped < 32 && !op.compressed(); ++flipped) {
      const u32 bits = random_operands(op, rng) ^ 1U << flipped;
      if ((bits & 0x1f) != 0x1f) words.push_back(bits);
    }
  }
  std::string text;
  for (const u32 bits : words) text += fmt::format(".insn {}, {:#x}\n", instruction_size(bits), bits);
  const Scratch scratch;
  scratch.write("a.S", text);
  scratch.must({"riscv64-unknown-elf-as", "-march=" + isa, "-o", "a.o", "a.S"});
  const std::string listing = scratch.must({"riscv64-unknown-elf-objdump", "-dz", "-Mno-aliases", "a.o"});
  const std::set<std::string_view> supervisor{"sret", "uret", "hret", "dret", "sfence.vm", "sfence.vma"};
  std::size_t index = 0;
  for (const std::string_view line : split(listing, "\n")) {
    const auto columns = split(line, "\t");
    if (columns.size() < 3 || index == words.size()) continue;
    const u32 bits = words[index++];
    const bool theirs = !columns[2].starts_with('.') && !supervisor.contains(columns[2]);
    // They differ from us on whether to name reserved encodings, and fences with reserved fields.
    const Op* op = set.decode(bits).op;
    if (set.match(bits) == nullptr) {
      EXPECT_FALSE(theirs) << line;
    } else if (op != nullptr && op->cls != Class::fence) {
      EXPECT_TRUE(theirs) << line << " is " << op->name;
    }
  }
  EXPECT_EQ(index, words.size());
}

}  // namespace
}  // namespace rvscout
