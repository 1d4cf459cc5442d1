#include <algorithm>

#include "arch/isa/constant.hpp"
#include "arch/program/elf.hpp"
#include "base/error.hpp"
#include "check/checker/ending.hpp"
#include "gen/emitter.hpp"
#include "jobs/queue.hpp"

namespace rvscout {
namespace {

// Puts a jump to the entry point at the reset address, through t0 as boot ROMs do.
void add_boot_code(Program& program, const Profile& profile, const std::string& path) {
  constexpr u8 kT0 = 5;
  std::vector<u32> code;
  ConstantLoader(profile.set()).load(kT0, program.entry, [&](const Instruction& each) {
    code.push_back(each.encode());
  });
  code.push_back(Instruction{profile.set().find("jalr"), 0, kT0}.encode());
  const Region boot{profile.reset_address, 4 * code.size()};
  if (std::ranges::any_of(program.spans, [&](const Span& span) { return boot.overlaps(span.address, span.size); })) {
    throw InputError(
        "{}: it starts at {:#x}, but has other contents at the core's reset address, {:#x}. Link it to start there.",
        path, program.entry, boot.base);
  }
  for (std::size_t i = 0; i < code.size(); ++i) program.add(boot.base + 4 * i, code[i], 4, Content::frame);
}

}  // namespace

bool JobLoader::suits(const Program& program) const {
  const Profile& profile = target_.profile;
  const Schedule& schedule = program.schedule;
  const auto is_mapped = [&](const Span& span) {
    return std::ranges::any_of(target_.constraints.memory,
                               [&](const Region& region) { return region.contains(span.address); });
  };
  const auto has_line = [&](const Cue& cue) {
    return cue.kind == Cue::Kind::packet || target_.ports.interrupts.contains(cue.line);
  };
  if (program.xlen != profile.isa.xlen || program.entry != profile.reset_address ||
      !std::ranges::all_of(program.spans, is_mapped) || !std::ranges::all_of(schedule.cues, has_line) ||
      (schedule.wakes != 0 && !has_bit(profile.interrupt_mask(), schedule.wake_line))) {
    return false;
  }
  Memory memory;
  program.load_into(memory);
  Hart hart(profile, memory);
  std::vector<Region> errors = schedule.errors;
  for (Region& region : errors) region.access &= profile.bus_errors;
  hart.reset(errors);
  for (u64 count = 1; count <= schedule.steps; ++count) {
    const Step& step = hart.step();
    const Op* op = step.instruction.op;
    const bool banned =
        op != nullptr && !drafter().allows(*op) && std::ranges::count(Basics::required(), op->name) == 0;
    if (banned || (step.fetched && profile.is_avoided(step.bits))) return false;
    if (exit_code(program, hart)) return count == schedule.steps;
  }
  return false;
}

const Program& JobLoader::load(const Job& job) {
  if (const Program* program = std::get_if<Program>(&job)) return *program;
  if (const Draft* draft = std::get_if<Draft>(&job)) return generator_.bind(*draft);
  const auto& path = std::get<std::string>(job);
  const Profile& profile = target_.profile;
  directed_ = read_elf(path);
  if (directed_.xlen != profile.isa.xlen) {
    throw InputError("{}: it is for RV{}, but {} is RV{}", path, directed_.xlen, target_.name, profile.isa.xlen);
  }
  if (target_.ending && directed_.schedule.steps == 0) {
    if (target_.ending == Ending::tohost && directed_.ending != Ending::tohost)
      throw InputError("{}: it has no `tohost` symbol", path);
    directed_.ending = *target_.ending;
    if (directed_.ending == Ending::signature) directed_.tohost = target_.signature_address;
  }
  if (directed_.ending == Ending::ecall && target_.ports.trace.absent()) {
    throw InputError("{}: it ends by `ecall`, which a core with no [trace] does not show. Give it a `tohost` symbol.",
                     path);
  }
  if (directed_.entry != profile.reset_address) add_boot_code(directed_, profile, path);
  return directed_;
}

}  // namespace rvscout
