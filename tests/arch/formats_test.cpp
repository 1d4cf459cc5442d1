#include "arch/program/formats.hpp"

#include <map>

#include "arch/program/elf.hpp"
#include "base/text.hpp"
#include "design/target/target.hpp"
#include "gen/generator.hpp"
#include "support/support.hpp"

namespace rvscout {
namespace {

// The bytes that are not zero, by address.
struct Image {
  explicit Image(const Program& program = {}) { program.load_into(*this); }
  void write(u64 address, std::span<const u8> more) {
    for (const u8 byte : more) {
      if (byte != 0) bytes[address] = byte;
      ++address;
    }
  }
  std::map<u64, u8> bytes;
};

Image read_hex(const std::string& text) {
  Image image;
  u64 address = 0;
  for (const std::string_view word : split(text, " \r\n")) {
    const u64 value = std::stoull(std::string(word.substr(word[0] == '@' ? 1 : 0)), nullptr, 16);
    if (word[0] == '@') {
      address = value;
    } else {
      image.write(address++, std::array{static_cast<u8>(value)});
    }
  }
  return image;
}

void expect_formats_agree(const Profile& profile, const Constraints& constraints) {
  Generator generator(profile, constraints);
  for (u64 seed = 0; seed < 4; ++seed) {
    const Program& program = generator.generate(Rng(seed), 1500);
    const Image wanted(program);
    const Scratch scratch;
    for (const FileFormat format : {FileFormat::elf, FileFormat::assembly, FileFormat::hex}) {
      write_files(program_files(program, profile.set(), format, scratch / "a"));
    }
    const Program read = read_elf(scratch / "a.elf");
    EXPECT_EQ(Image(read).bytes, wanted.bytes);
    EXPECT_EQ(read.schedule, program.schedule);
    EXPECT_EQ(read_hex(scratch.read("a.hex")).bytes, wanted.bytes);
    scratch.must({"riscv64-unknown-elf-objcopy", "-O", "verilog", "a.elf", "theirs.hex"});
    EXPECT_EQ(read_hex(scratch.read("theirs.hex")).bytes, wanted.bytes);

    // The assembly's first lines say how to build it.
    const std::string assembly = scratch.read("a.S");
    scratch.write("program.S", assembly);
    for (int line = 0; line < 2; ++line) {
      const auto words = split(split(assembly, "\n")[line], "# ");
      scratch.must({words.begin(), words.end()});
    }
    const Program linked = read_elf(scratch / "program.elf");
    EXPECT_EQ(Image(linked).bytes, wanted.bytes);
    EXPECT_EQ(linked.tohost, program.tohost);
  }
}

TEST(ProgramFiles, HoldTheSameBytesInEveryFormat) {
  for (const std::string& isa : Words{"rv32i", "rv32ec_zicsr", "rv64i" + modelled_extensions}) {
    expect_formats_agree(Profile::portable(Isa::parse(isa)), portable_constraints(1500));
  }
  const Target demo = load_target("demo");
  expect_formats_agree(demo.profile, demo.constraints);
}

TEST(ProgramFiles, BinaryEqualsObjcopys) {
  const Scratch scratch;
  ASSERT_EQ(scratch.rvscout({"gen", "--isa", "rv32imc_zicsr", "--out", ".", "--format", "elf,bin"}).status, 0);
  scratch.must({"riscv64-unknown-elf-objcopy", "-O", "binary", "program_00000.elf", "theirs.bin"});
  EXPECT_EQ(scratch.read("program_00000.bin"), scratch.read("theirs.bin"));
}

TEST(ElfReader, RefusesEveryCutOffFileByName) {
  const Scratch scratch;
  const std::string whole = read_file(scratch.link("a", "nop"));
  for (std::size_t size = 0; size < whole.size(); size += 7) {
    const std::string path = scratch.write("cut.elf", whole.substr(0, size));
    EXPECT_THAT(refusal([&] { read_elf(path); }), HasSubstr("cut.elf")) << size;
  }
  EXPECT_THAT(refusal([&] { read_elf(scratch / "a.o"); }), HasSubstr("link it first"));
  EXPECT_THAT(refusal([] { read_elf(rvscout_path()); }), HasSubstr("RISC-V"));
}

}  // namespace
}  // namespace rvscout
