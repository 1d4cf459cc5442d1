#include "design/attach/prober.hpp"

#include <fmt/core.h>

#include "arch/isa/assembly.hpp"
#include "base/text.hpp"

namespace rvscout {
namespace {

constexpr u64 kCycles = 20'000;
constexpr u64 kNoTrap = 0x7ff;

}  // namespace

Prober::Prober(Target known, Model& model) : target(std::move(known)), model_(model) { target.ports.trace = {}; }

const Profile& Prober::reference() {
  if (!reference_ || reference_->isa.xlen != xlen) {
    CoreOptions options;
    options.isa = Isa::widest(xlen);
    options.machine_mode = true;
    reference_.emplace(options);
  }
  reference_->reset_address = target.profile.reset_address;
  return *reference_;
}

Program Prober::assemble_probe(std::string_view code) {
  const InstructionSet& set = reference().set();
  const u64 start = target.profile.reset_address;
  Program program;
  const auto place = [&](u64 address, const std::string& text) {
    for (const std::string_view line : split(text, ";")) {
      for (const u32 bits : assemble(set, line)) {
        program.add(address, bits, instruction_size(bits), Content::frame);
        address += instruction_size(bits);
      }
    }
  };
  // Addresses are relative to the PC, so that the code suits either XLEN.
  const std::string store = xlen == 32 ? "sw" : "sd";
  place(start, fmt::format("auipc s0, 0; addi s0, s0, {0}; addi s1, s0, {1}; addi t0, s0, {2}; {3}"
                           "li a0, 0; li a1, 0; li a3, {4}; li a4, 0; {5};"
                           "{6} a0, 8(s0); {6} a1, 16(s0); {6} a3, 24(s0); {6} a4, 32(s0); sw s0, 0(s0); jal zero, .+0",
                           static_cast<i64>(base() + kResults - start), kSpare - kResults,
                           static_cast<i64>(kHandler - kResults), handles_traps ? "csrw mtvec, t0;" : "", kNoTrap, code,
                           store));
  // Every vector slides into the handler. It goes on in machine mode with interrupts off, at the
  // next instruction, or at `ra` after a fetch that faults.
  std::string handler;
  for (int vector = 0; vector < 32; ++vector) handler += "nop;";
  place(base() + kHandler, handler +
                               "csrr a3, mcause; csrr a4, mtval; csrr a5, mepc; addi a5, a5, 4;"
                               "addi t1, a3, -1; bne t1, zero, .+8; mv a5, ra; jalr zero, 0(a5)");
  program.tohost = base() + kResults;
  program.schedule.errors = bus_errors;
  return program;
}

BusActivity Prober::watch(const Program& program) { return Testbench(target, model_, {}).watch(program, kCycles); }

std::optional<u64> Prober::first_fetch() { return watch(assemble_probe("nop")).first_fetch; }

std::optional<Prober::Result> Prober::run(std::string_view code) {
  const Program program = assemble_probe(code);
  const BusActivity activity = watch(program);
  if (!activity.has_written(program.tohost)) return std::nullopt;
  Memory stored;
  for (const event::BusWrite& write : activity.writes) {
    for (unsigned byte = 0; byte < 8; ++byte) {
      if (has_bit(write.mask, byte)) stored.write(write.address + byte, 1, write.data >> 8 * byte);
    }
  }
  const auto slot = [&](u64 index) { return stored.read(program.tohost + 8 * index, xlen / 8); };
  return Result{slot(1), slot(2), slot(3) == kNoTrap ? std::nullopt : std::optional(slot(3)), slot(4)};
}

std::optional<u64> Prober::value(std::string_view code) {
  const auto result = run(code);
  return result && !result->cause ? std::optional(result->a0) : std::nullopt;
}

bool Prober::has(const Extension& extension) {
  return std::ranges::any_of(extension.samples, [&](std::string_view sample) {
    const std::string code = fmt::format("li a1, 0x6b3d5a97; li a2, 0x12d35; {}", sample);
    const Program program = assemble_probe(code);
    Memory memory;
    program.load_into(memory);
    Hart hart(reference(), memory);
    while (hart.step().accesses.front().address != program.tohost) {
    }
    return value(code) == memory.read(program.tohost + 8, xlen / 8);
  });
}

}  // namespace rvscout
