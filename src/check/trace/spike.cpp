#include "check/trace/spike.hpp"

#include <algorithm>
#include <cstring>
#include <set>

#include "arch/program/elf.hpp"
#include "base/temporary_folder.hpp"
#include "base/text.hpp"
#include "check/checker/ending.hpp"
#include "check/trace/play.hpp"
#include "check/trace/run_alone.hpp"

namespace rvscout {
namespace {

constexpr u64 kPage = 4096;

// What Spike must be given, from a run of our model.
struct Plan {
  std::set<u64> pages;
  std::set<u64> waits;  // where a `wfi` runs
  u64 instructions = 0;
  u64 comparable = 0;  // those before the first that Spike cannot follow
  u64 traps = 0;       // among those
  std::string stopped_by;

  void touch(u64 address, u64 size) {
    for (u64 page = address / kPage; page <= (address + size - 1) / kPage; ++page) pages.insert(page);
  }
};

bool touches(const Step& step, const Region& region) {
  return std::ranges::any_of(step.accesses,
                             [&](const MemoryAccess& access) { return region.overlaps(access.address, access.size); });
}

// The ranges that the privileged specification leaves to vendors.
bool is_custom_csr(u16 number) { return number >> 8 == 8 || (number >= 0x400 && (number & 0xc0) == 0xc0); }

// What the instruction does that Spike cannot. Empty if nothing.
std::string_view beyond_spike(const Profile& profile, const Program& program, const Step& step) {
  const Op* op = step.instruction.op;
  if (op != nullptr && op->cls == Class::custom) return "is a custom one";
  if (op != nullptr && op->cls == Class::csr && !step.trap && is_custom_csr(step.csr()))
    return "accesses a CSR of the core's own";

  if (step.pc < kPage || touches(step, {0, kPage})) return "uses the first page, where Spike has its debug module";
  for (const Region& region : program.schedule.errors) {
    if (step.trap && (region.overlaps(step.pc, 4) || touches(step, region))) {
      return "meets a bus error";
    }
  }
  for (const Device& device : profile.devices) {
    if (step.accesses.front().reads() && touches(step, device.region)) return "reads a device";
  }
  return "";
}

Plan make_plan(const Profile& profile, const Program& program, u64 limit) {
  Plan plan;
  for (const Span& span : program.spans) {
    if (span.size != 0) plan.touch(span.address, span.size);
  }
  const auto note = [&](const Step& step) {
    if (plan.stopped_by.empty()) plan.stopped_by = beyond_spike(profile, program, step);
    if (!plan.stopped_by.empty()) return;
    ++plan.comparable;
    if (step.bits == kWfiBits && step.fetched && !step.trap) plan.waits.insert(step.pc);
    plan.traps += step.trap ? 1 : 0;
    if (!step.fetched || step.trap) plan.touch(step.pc, 4);
    for (const MemoryAccess& access : step.accesses) plan.touch(access.address, access.size);
  };
  plan.instructions = run_alone(profile, program, limit, note).instructions;
  return plan;
}

// Nothing would wake Spike, so both models run a `nop` in place of each `wfi`.
Program without_waits(Program program, const std::set<u64>& waits) {
  constexpr u32 kNop = 0x13;
  for (const Span& span : program.spans) {
    for (auto wait = waits.lower_bound(span.address);
         wait != waits.end() && *wait - span.address + sizeof kNop <= span.size; ++wait) {
      std::memcpy(&program.bytes[span.offset + (*wait - span.address)], &kNop, sizeof kNop);
    }
  }
  return program;
}

std::string memory_option(const std::set<u64>& pages) {
  // Gaps this small are filled, to keep the option short. Spike gives memory only to pages that are used.
  constexpr u64 kGap = 1 << 14;
  std::string option;
  for (auto page = pages.begin(); page != pages.end();) {
    const u64 first = *page;
    u64 last = first;
    for (; page != pages.end() && *page - last <= kGap; ++page) last = *page;
    option += fmt::format("{}{:#x}:{:#x}", option.empty() ? "-m" : ",", first * kPage, (last - first + 1) * kPage);
  }
  return option;
}

// Spike's options have changed over time, and its help says which it has.
const std::string& spike_help() {
  static const std::string help = run_process({"spike", "--help"}).output;
  if (!mentions(help, "--instructions")) {
    throw ToolError(
        "the spike on the PATH is too old: rvscout needs one of October 2024 or later, with --instructions");
  }
  return help;
}

std::vector<std::string> spike_command(const Profile& profile, const Plan& plan) {
  // Spike runs this many at a time, and counts them all if a trap cuts them short.
  constexpr u64 kBatch = 5000;
  const bool misaligned = profile.misaligned != Misaligned::trap;
  // Spike always has debug mode, and refuses its name.
  std::string isa = profile.isa.name();
  if (const std::size_t at = isa.find("_sdext"); at != std::string::npos) isa.erase(at, 6);
  // In December 2025, the extension Zicclsm took the place of this option.
  const bool has_option = mentions(spike_help(), "--misaligned");
  std::vector<std::string> command{"spike",
                                   fmt::format("--isa={}{}", isa, misaligned && !has_option ? "_zicclsm" : ""),
                                   profile.user_mode ? "--priv=mu" : "--priv=m",
                                   fmt::format("--pmpregions={}", profile.pmp_entries),
                                   fmt::format("--pmpgranularity={}", profile.pmp_grain),
                                   "--disable-dtb",
                                   fmt::format("--pc={:#x}", profile.reset_address),
                                   fmt::format("--instructions={}", plan.comparable + kBatch * (plan.traps + 1)),
                                   memory_option(plan.pages),
                                   "-l",
                                   "--log-commits",
                                   "--log=spike.log"};
  if (misaligned && has_option) command.emplace_back("--misaligned");
  command.emplace_back("program.elf");
  return command;
}

// Whether the specification lets Spike and the core do this instruction differently. Empty if not.
std::string legal_difference(const Step& step) {
  const Op* op = step.instruction.op;
  if (!step.fetched) return "";
  if (op == nullptr) return "is one that only Spike has";
  if (op->cls == Class::csr && step.csr() != csr::mscratch)
    return fmt::format("accesses {}, where Spike makes another choice than the core", csr::name(step.csr()));
  if (op->bytes != 0 && step.accesses.front().address % op->bytes != 0)
    return "is misaligned, where Spike makes another choice than the core";
  return "";
}

}  // namespace

SpikeVerdict check_against_spike(const Profile& core, const Program& program, u64 instruction_limit) {
  // Handlers read mtval at every trap, so the model makes Spike's choice of what it holds.
  Profile profile = core;
  profile.mtval = {};
  if (const Profile plain{CoreOptions(core)}; plain.find_csr(csr::mtval) != nullptr)
    profile.put_csr(*plain.find_csr(csr::mtval));
  const Plan plan = make_plan(profile, program, instruction_limit);
  if (plan.pages.contains(0))
    return {.instructions = plan.instructions, .stopped_by = "needs the first page, where Spike has its debug module"};
  if (plan.comparable == 0) return {.instructions = plan.instructions, .stopped_by = plan.stopped_by};
  const TemporaryFolder folder;
  const Program awake = without_waits(program, plan.waits);
  write_elf(awake, profile.isa, folder.path() / "program.elf");
  const Completed spike = run_process(spike_command(profile, plan), folder.path());

  SpikeVerdict verdict{.instructions = plan.instructions};
  try {
    const std::unique_ptr<TraceReader> reader = open_trace(folder.path() / "spike.log");
    Judge judge(profile);
    judge.start(awake, visibility_of(*reader), {});
    const Verdict judged = play_trace(*reader, judge).verdict;
    verdict.failure = judged.failure;
    verdict.compared = judged.executed;
    if (verdict.compared >= plan.comparable && !plan.stopped_by.empty())
      return {{}, plan.comparable, plan.instructions, plan.stopped_by};
    // Both may agree that the program fails its own check, hangs or outruns the limit.
    const bool both_stop =
        verdict.failure && verdict.failure->pc == 0 && (judged.reached_end || is_dead_end(profile, judge.last_step()));
    if (!verdict.failure || both_stop || verdict.compared >= instruction_limit) {
      return {{}, std::min(verdict.compared + (both_stop ? 1 : 0), instruction_limit), plan.instructions};
    }
    verdict.stopped_by = legal_difference(judge.last_step());
  } catch (const InputError& error) {
    throw ToolError("Spike ended with status {} and no usable log ({}):\n{}", spike.status, error.what(),
                    trimmed(spike.output));
  }
  if (!verdict.stopped_by.empty()) {
    verdict.failure.reset();
  } else if (verdict.failure) {
    verdict.failure->title = "Spike differs: " + verdict.failure->title;
    verdict.failure->symptom = "Spike differs: " + verdict.failure->symptom;
    verdict.failure->detail = "Here `expected` is rvscout's model, and `core` is Spike.\n" + verdict.failure->detail;
  }
  return verdict;
}

}  // namespace rvscout
