// What `check` takes for a program, and for a program's end.
#include "support/run.hpp"

namespace rvscout {
namespace {

using testing::AllOf;
using testing::ElementsAre;

TEST(Check, KnowsAProgramInAFolderByItsContents) {
  const Scratch scratch;
  const std::string good = read_file(scratch.link("good", "nop"));
  for (const char* name : {"a.elf", "rv32ui-p-lw", "B.ELF", "deep/er/c"})
    scratch.write(fmt::format("tests/{}", name), good);
  scratch.write("tests/rv32ui-p-lw.dump", "text");
  scratch.write("tests/good.o", scratch.read("good.o"));
  fs::copy_file("/bin/true", scratch / "tests/host-tool");
  fs::create_directory_symlink("..", scratch / "tests/deep/circle");
  const Ran ran(scratch, {"check", "demo", "tests"});
  EXPECT_EQ(ran.summary["programs"], 4);
  EXPECT_THAT(ran.output, HasSubstr("passed over 3 other files"));

  scratch.write("tests/deep/fails", read_file(scratch.link("fails", "li t0, 7\nj end")));
  for (const char* out : {"tests/out", "tests/out", "tests/deep", "tests/deep", "out"}) {
    EXPECT_EQ(Ran(scratch, {"check", "demo", "tests"}, out).summary["programs"], 5) << "results are not programs";
  }
  for (const std::size_t size : {10, 100}) {
    scratch.write("tests/cut", good.substr(0, size));
    EXPECT_THAT(Ran(scratch, {"check", "demo", "tests"}).output, HasSubstr("rvscout: tests/cut: "));
  }
}

// Links the code with no `tohost`. The handler `serve` returns past each `ecall`.
std::string without_tohost(const Scratch& scratch, const std::string& code) {
  std::string path = scratch.link("a", code + "\n.balign 4\nserve: csrr t1, mepc\naddi t1, t1, 4\ncsrw mepc, t1\nmret",
                                  "rv32im_zicsr");
  scratch.must({"riscv64-unknown-elf-objcopy", "--strip-symbol=tohost", path});
  return path;
}

TEST(Check, AnEcallThatTheProgramServesDoesNotEndIt) {
  const Scratch scratch;
  const std::string served = "la t0, serve\ncsrw mtvec, t0\nli a0, 0\necall\n";
  const std::string onward = "la t0, 1f\ncsrw mtvec, t0\nli a0, 0\necall\nj .\n1: ";
  const std::vector<std::pair<std::string, int>> cases{
      {"li a0, 0\necall", 0},
      {served + "li a0, 3\necall\nj .", 1},
      {served + "li a0, 3\ncsrw mtvec, zero\necall", 1},
      {served + "beqz a0, 1f\nnop\n1: j 1b", 1},
      {served + "li a0, 65\necall\nli a0, 0\necall\nj .", 0},
      {served + "1: wfi\nj 1b", 0},
      {onward + "li a0, 3\ncsrw mtvec, zero\necall", 1},
      {onward + "li t2, 1\nj .", 1},
      {onward + "j .", 0},
      {"li a7, 93\n" + served + "bltz a0, 1f\nj .\n1: j .", 0},
      {"li a7, 93\n" + served + "li a0, 3\necall\nj .", 1},
      {"li a7, 93\nla t0, serve\ncsrw mtvec, t0\n1: li a0, 0\necall\nj 1b", 0},
      {"li a7, 93\n" + served + "unimp", 0},
      // The handler is copied to memory that the file does not load.
      {"la t1, serve\nli t0, 0x80100000\n.irp at, 0, 4, 8, 12\nlw t2, \\at(t1)\nsw t2, \\at(t0)\n.endr\n.word 0x100f\n"
       "csrw mtvec, t0\nli a0, 0\necall\nli a0, 3\necall\nj .",
       1},
      {"li a7, 93\n" + onward + "sw gp, 0(zero)\nj 1b", 0},
  };
  for (const auto& [code, status] : cases) {
    const std::string program = without_tohost(scratch, code);
    EXPECT_EQ(Ran(scratch, {"check", "demo", program}).status, status) << code;
    EXPECT_EQ(scratch.rvscout({"iss", program}).status, status) << code;
  }
  const std::string declared = scratch.write("a.toml", "extends = 'demo'\nprograms.ending = 'ecall'");
  EXPECT_EQ(Ran(scratch, {"check", declared, scratch.link("b", ".option norvc\n" + onward + "j pass")}).status, 0);
  EXPECT_EQ(Ran(scratch, {"check", declared, scratch.link("b", ".option norvc\n" + onward + "li t0, 7\nj end")}).status,
            1);
}

TEST(Check, ThePortableTestbenchRunsPastAnEcallThatIsServed) {
  const Scratch scratch;
  const std::string start =
      "la t0, serve\ncsrw mtvec, t0\nli a0, 0\necall\nli t2, 1000\n1: addi t2, t2, -1\nbnez t2, 1b\n";
  fs::rename(without_tohost(scratch, start + "ecall\nj ."), scratch / "good");
  fs::rename(without_tohost(scratch, start + "li a0, 3\necall\nj ."), scratch / "fails");
  const Ran ran(scratch, {"check", "vexriscv", "good", "fails", "--simulator", "icarus"});
  EXPECT_THAT(ran.output, HasSubstr("pass good"));
  EXPECT_THAT(ran.findings(), ElementsAre("mismatch: the program failed its own check"));
}

TEST(Check, AStoreAfterTheEndIsNoFault) {
  const Scratch scratch;
  const std::string program = scratch.link(
      "a", "li a0, 1\nla a1, tohost\nla a2, scratch\nsw a0, 0(a1)\n.rept 8\nsw a1, 0(a2)\n.endr\nj .", "rv32i");
  for (const char* target : {"demo", "vexriscv", "cv32e40p", "ibex"}) {
    EXPECT_THAT(Ran(scratch, {"check", target, program}).findings(), ElementsAre()) << target;
  }
}

TEST(Check, WithNoTraceCountsOnlyTheStoresThatTheBusShowed) {
  const Scratch scratch;
  const std::string target = scratch.write("a.toml", "extends = 'demo'\ntrace = false");
  const std::string program = scratch.link("a", "la a1, scratch\nsw a1, 0(a1)\n.rept 50\nnop\n.endr\nsw a1, 4(a1)");
  const Ran untraced(scratch, {"check", target, program});
  EXPECT_EQ(untraced.summary["traced"], false);
  EXPECT_EQ(untraced.summary["instructions"], 3);
  EXPECT_THAT(untraced.output, AllOf(HasSubstr("3 stores checked"), Not(HasSubstr("instructions checked"))));
  const Ran traced(scratch, {"check", "demo", program});
  EXPECT_EQ(traced.summary["traced"], true);
  EXPECT_EQ(traced.summary["instructions"], 58);
}

}  // namespace
}  // namespace rvscout
