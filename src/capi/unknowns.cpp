#include "capi/unknowns.hpp"

#include "check/checker/used_bits.hpp"

namespace rvscout {

std::optional<Field> checked_unknown(const Step& step, const Retirement& core, const Retirement& unknown,
                                     FieldSet omitted) {
  if (unknown[Field::pc_rdata] != 0) return Field::pc_rdata;
  // The core has gone astray, so the step is of another instruction.
  if (step.pc != core[Field::pc_rdata]) return std::nullopt;
  const u64 offset = (step.address - core[Field::mem_addr]) % 8;
  const Use use{step.fetched, !step.trap,     step.instruction.rs1 != 0, step.instruction.rs2 != 0,
                step.rd != 0, step.read != 0, u64{step.read} << offset,  u64{step.written} << offset};
  for (std::size_t i = 0; i < kFieldCount; ++i) {
    const auto field = static_cast<Field>(i);
    if (!omitted.has(field) && (unknown[field] & used_bits(field, use)) != 0) return field;
  }
  return std::nullopt;
}

}  // namespace rvscout
