#include <algorithm>

#include "base/error.hpp"
#include "isa/constant.hpp"
#include "program/elf.hpp"
#include "sim/pool.hpp"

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

const Program& JobLoader::load(const Job& job) {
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
