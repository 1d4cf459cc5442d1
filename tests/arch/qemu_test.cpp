// The reference model against QEMU. A self-checking program folds every result, trap cause, trap
// address and stored byte into a signature, which the model predicted.
#include <set>

#include "arch/iss/hart.hpp"
#include "arch/program/elf.hpp"
#include "gen/generator.hpp"
#include "support/support.hpp"

namespace rvscout {
namespace {

constexpr u64 kLength = 4000;

int qemu_version() {
  return std::stoi(replaced(run_process({"qemu-system-riscv32", "--version"}).output, "QEMU emulator version", ""));
}

int run_on_qemu(const Program& program, const Isa& isa, const std::string& cpu) {
  const Scratch scratch;
  write_elf(program, isa, scratch / "a.elf");
  return scratch
      .run({"timeout", "5", fmt::format("qemu-system-riscv{}", isa.xlen), "-M", "spike", "-display", "none", "-cpu",
            fmt::format("rv{}{}", isa.xlen, cpu), "-bios", "a.elf"})
      .status;
}

struct Seen {
  std::set<std::string> ops;
  std::set<std::pair<Cause, Mode>> traps;
};

Seen expect_agreement(const Profile& profile, const Constraints& constraints, const std::string& cpu, u64 programs) {
  Generator generator(profile, constraints);
  Seen seen;
  for (u64 index = 0; index < programs; ++index) {
    const Program& program = generator.generate(Rng::stream(4, index), kLength);
    EXPECT_EQ(run_on_qemu(program, profile.isa, cpu), 0) << profile.isa.name() << ", program " << index;
    Memory memory;
    program.load_into(memory);
    Hart hart(profile, memory);
    for (u64 i = 0; i < program.schedule.steps; ++i) {
      const Step& step = hart.step();
      if (step.instruction.op != nullptr) seen.ops.insert(step.instruction.op->name);
      if (step.trap) seen.traps.emplace(*step.trap, step.mode);
    }
  }
  return seen;
}

void expect_agreement_on_every_op(const std::string& isa, const std::string& cpu = "") {
  const Profile profile = Profile::portable(Isa::parse(isa));
  const Seen seen = expect_agreement(profile, portable_constraints(kLength), cpu, 8);
  for (const Op& op : profile.set().ops()) {
    EXPECT_TRUE(!profile.can_run(op) || seen.ops.contains(op.name)) << isa << " never ran " << op.name;
  }
}

TEST(Qemu, AgreesOnEveryInstruction) {
  for (const std::string isa : {"rv32i", "rv32ec", "rv64i", "rv32imac_zicntr_zicsr_zifencei_zba_zbb_zbc_zbs",
                                "rv64imac_zicntr_zicsr_zifencei_zba_zbb_zbc_zbs"}) {
    expect_agreement_on_every_op(isa);
  }
}

TEST(Qemu, AgreesOnZbkbWithoutZbb) {
  for (const std::string isa : {"rv32i_zbkb", "rv64i_zbkb"}) {
    expect_agreement_on_every_op(isa, ",zbkb=on,zbb=off");
    const InstructionSet set(Isa::parse(isa));
    EXPECT_TRUE(set.find("andn") != nullptr && set.find("rev8") != nullptr && set.find("clz") == nullptr);
  }
}

TEST(Qemu, AgreesOnZicondAndZcb) {
  if (qemu_version() < 9) GTEST_SKIP() << "this needs QEMU 9 or later";
  for (const std::string base : {"rv32i", "rv64i"})
    expect_agreement_on_every_op(base + modelled_extensions, ",zicond=on,zcb=on,zbkb=on");
}

// QEMU leaves a stale `mtval` after `mret` in user mode, where the specification asks for zero or
// the instruction. So `mtval` is compared only in programs with no illegal instructions.
Profile qemu_profile(const std::string& isa, bool illegal) {
  CoreOptions options;
  options.isa = Isa::parse(isa);
  options.machine_mode = options.user_mode = true;
  options.illegal_traps = illegal;
  options.misaligned = Misaligned::unknown;
  options.pmp_entries = 16;
  options.avoided = {Encoding::parse("0001001 ..... ..... 000 00000 1110011").value()};  // sfence.vma
  Profile profile(options);
  // The other CSRs would show QEMU's own choice of writable bits.
  for (CsrSpec spec : std::vector(profile.csrs())) {
    const bool written = spec.number == csr::mscratch || spec.number == csr::mstatus;
    const bool read =
        spec.number == csr::mcause || spec.number == csr::mhartid || (spec.number == csr::mtval && !illegal);
    spec.use = written ? CsrUse::write : read ? CsrUse::read : CsrUse::none;
    // It keeps the supervisor's bits of mstatus even with no supervisor mode.
    if (spec.number == csr::mstatus) spec.unknown = options.isa.mask();
    profile.put_csr(spec);
  }
  return profile;
}

TEST(Qemu, AgreesOnTrapsUserModeAndPmp) {
  if (qemu_version() < 9) GTEST_SKIP() << "this needs QEMU 9 or later, for its PMP";
  const std::string cpu =
      ",zicond=on,zcb=on,zbkb=on,f=off,d=off,zfa=off,h=off,s=off,zicbom=off,zicboz=off,zawrs=off,sstc=off";
  for (const std::string base : {"rv32i", "rv64i"}) {
    for (const bool illegal : {false, true}) {
      Constraints constraints = portable_constraints(4 * kLength);
      // A random write to mstatus could make QEMU's user mode 32 bits wide.
      if (base == "rv64i") constraints.weights[index_of(Class::csr)] = 0;
      const Seen seen = expect_agreement(qemu_profile(base + modelled_extensions, illegal), constraints, cpu, 12);
      for (const Cause cause : {Cause::fetch_fault, Cause::load_fault, Cause::store_fault,
                                illegal ? Cause::illegal_instruction : Cause::breakpoint}) {
        EXPECT_TRUE(seen.traps.contains({cause, Mode::user}) && seen.traps.contains({cause, Mode::machine}))
            << cause_name(cause);
      }
    }
  }
}

TEST(Qemu, NoticesAWrongResult) {
  const Profile profile = Profile::portable(Isa::parse("rv32im"));
  const Constraints constraints = portable_constraints(kLength);
  Program program = Generator(profile, constraints).generate(Rng(5), kLength);
  // Every `mulh` becomes a `mulhu`.
  for (const Span& span : program.spans) {
    for (u32 at = span.offset; span.content == Content::body && at < span.offset + span.size; at += 4) {
      u32 bits = 0;
      std::memcpy(&bits, &program.bytes[at], 4);
      if (profile.set().find("mulh")->matches(bits)) program.bytes[at + 1] |= 0x20;
    }
  }
  EXPECT_NE(run_on_qemu(program, profile.isa, ""), 0);
}

}  // namespace
}  // namespace rvscout
