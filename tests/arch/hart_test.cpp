// Behaviour that the specification fixes, but that programs for QEMU do not reach.
#include "arch/iss/hart.hpp"

#include "arch/isa/assembly.hpp"
#include "base/text.hpp"
#include "support/support.hpp"

namespace rvscout {
namespace {

constexpr unsigned kA0 = 10;

CoreOptions options_for(const std::string& isa) {
  CoreOptions options;
  options.isa = Isa::parse(isa);
  options.machine_mode = options.user_mode = true;
  options.pmp_entries = 4;
  options.interrupts = {kExternalInterrupt, kTimerInterrupt};
  return options;
}

struct Machine {
  explicit Machine(const CoreOptions& options = options_for("rv32imac_zicntr_zicsr")) : profile(options) {}

  // Runs instructions, separated by semicolons, wherever the PC is.
  const Step& run(std::string_view code) {
    for (const std::string_view line : split(code, ";")) {
      for (const u32 bits : assemble(profile.set(), line)) {
        memory.write(hart.pc(), 4, bits);
        hart.step();
      }
    }
    return hart.last();
  }

  Profile profile;
  Memory memory;
  Hart hart{profile, memory};
};

TEST(Hart, CountsRetiredInstructionsButNotTraps) {
  Machine m;
  m.run("csrw mcountinhibit, zero; csrw minstret, zero; nop; ecall; nop; csrr a0, minstret");
  EXPECT_EQ(m.hart.reg(kA0), 2);
  m.run("csrwi mcountinhibit, 4; csrwi minstret, 9; nop; csrr a0, instret");
  EXPECT_EQ(m.hart.reg(kA0), 9);
}

TEST(Hart, RefusesWritesToReadOnlyCsrs) {
  Machine m;
  EXPECT_EQ(m.run("csrrs a0, mhartid, zero").trap, std::nullopt);
  EXPECT_EQ(m.run("li a1, 0; csrrs a0, mhartid, a1").trap, Cause::illegal_instruction);
}

TEST(Hart, VectorsInterruptsButNotExceptions) {
  Machine m;
  EXPECT_EQ(m.run("li a0, 0x1001; csrw mtvec, a0; li a0, 0x80; csrw mie, a0; ebreak").next_pc, 0x1000);
  EXPECT_EQ(m.hart.enabled_interrupts(), 0);
  m.run("csrsi mstatus, 8");
  EXPECT_EQ(m.hart.enabled_interrupts(), 0x80);
  m.hart.take_interrupt(kTimerInterrupt);
  EXPECT_EQ(m.hart.pc(), 0x101c);
  EXPECT_EQ(m.hart.csrs()[csr::mcause], 0x80000007);
}

TEST(Hart, LockedTorEntryAlsoLocksTheAddressBelow) {
  Machine m;
  m.run("li a0, 0x100; csrw pmpaddr0, a0; li a0, 0x200; csrw pmpaddr1, a0; li a0, 0x8900; csrw pmpcfg0, a0");
  m.run("csrw pmpaddr0, zero; csrw pmpcfg0, zero");
  EXPECT_EQ(m.hart.csrs()[csr::pmpaddr0], 0x100);
  EXPECT_EQ(m.run("sw zero, 0x400(zero)").trap, Cause::store_fault);
  EXPECT_EQ(m.run("lw a0, 0x400(zero)").trap, std::nullopt);
  EXPECT_EQ(m.run("sw zero, 0x3fc(zero)").trap, std::nullopt);
}

TEST(Hart, SplitStoreKeepsItsGoodHalf) {
  CoreOptions options = options_for("rv32i_zicsr");
  options.misaligned = Misaligned::split;
  Machine m(options);
  m.hart.reset({{0x104, 4, kWrite}});
  EXPECT_EQ(m.run("li a0, 0x11223344; sw a0, 0x102(zero)").trap, Cause::store_fault);
  EXPECT_EQ(m.memory.read(0x100, 8), 0x33440000);
  EXPECT_EQ(m.hart.csrs()[csr::mtval], 0x104);
}

TEST(Hart, MisalignedJumpTrapsAtTheJumpAndKeepsItsLink) {
  Machine m(options_for("rv32i_zicsr"));
  const Step& step = m.run("li a0, 7; jalr a0, 0x102(zero)");
  EXPECT_EQ(step.trap, Cause::fetch_misaligned);
  EXPECT_EQ(m.hart.csrs()[csr::mepc], step.pc);
  EXPECT_EQ(m.hart.reg(kA0), 7);
}

TEST(Hart, WhatWasOpenBeforeAnNmiIsOpenAfterIt) {
  CoreOptions options = options_for("rv32i_zicsr");
  options.nmi_cause = 31;
  Machine m(options);
  m.run("li a0, 0x800; csrw mstatus, a0");  // a mode that the core lacks
  m.hart.take_interrupt(kNmiLine);
  EXPECT_EQ(m.run("mret; csrr a0, mstatus").rd().unknown, mstatus::kMpp);
}

}  // namespace
}  // namespace rvscout
