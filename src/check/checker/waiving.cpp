#include "check/checker/waiving.hpp"

#include "check/checker/rvfi.hpp"

namespace rvscout {

std::optional<std::size_t> find_waiver(const Hart& hart, std::string_view field, u64 expected, u64 actual) {
  const Profile& profile = hart.profile();
  const Step& step = hart.last();
  Terms terms(step.bits);
  terms[Term::rs1_value] = step.rs1_value;
  terms[Term::rs2_value] = step.rs2_value;
  terms[Term::mode] = index_of(step.mode);
  terms[Term::trap] = step.trap ? 1 : 0;
  terms[Term::cause] = hart.csrs()[csr::mcause];
  terms[Term::expected] = expected;
  terms[Term::actual] = actual;
  terms[Term::difference] = (actual - expected) & profile.isa.mask();
  terms[Term::flipped] = actual ^ expected;
  for (std::size_t i = 0; i < profile.waivers.size() && step.fetched; ++i) {
    const Waiver& waiver = profile.waivers[i];
    if (!waiver.steers() && waiver.matches(step.instruction.op, field, terms)) return i;
  }
  return std::nullopt;
}

std::optional<std::size_t> follow_miscount(Hart& hart) {
  const Step& step = hart.last();
  const bool writes_count = !step.trap && step.instruction.op->cls == Class::csr && step.writes_csr() &&
                            (step.csr() & ~csr::kHighHalf) == csr::minstret;
  const auto waiver = step.trap || writes_count ? find_waiver(hart, kInstructionCount, 0, 1) : std::nullopt;
  if (!waiver) return std::nullopt;
  hart.csrs().retire();
  // Such a core counts in a later stage, so the write may cancel an earlier instruction's count.
  if (writes_count && step.csr() != csr::minstret) hart.csrs().leave_open(csr::minstret, ~u64{0});
  return waiver;
}

}  // namespace rvscout
