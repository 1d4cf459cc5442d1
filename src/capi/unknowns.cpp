#include "capi/unknowns.hpp"

#include "check/store_matcher.hpp"

namespace rvscout {
namespace {

u64 compared_bits(Field field, const Step& step, u64 mem_addr) {
  const auto all_if = [](bool compared) { return compared ? ~u64{0} : 0; };
  const u64 offset = (step.address - mem_addr) % 8;
  const u8 read = step.trap ? 0 : step.read;
  const u8 written = step.trap ? 0 : step.written;
  switch (field) {
    case Field::insn: return all_if(step.fetched);
    case Field::rs1_addr:
    case Field::rs1_rdata: return all_if(!step.trap && step.instruction.rs1 != 0);
    case Field::rs2_addr:
    case Field::rs2_rdata: return all_if(!step.trap && step.instruction.rs2 != 0);
    case Field::rd_wdata: return all_if(step.rd != 0);
    case Field::pc_wdata:
    case Field::mem_wmask: return all_if(!step.trap);
    case Field::mem_addr: return all_if(read != 0 || written != 0);
    case Field::mem_rmask: return u64{read} << offset;
    case Field::mem_rdata: return byte_mask(read) << 8 * offset;
    case Field::mem_wdata: return byte_mask(written) << 8 * offset;
    default: return all_if(true);
  }
}

}  // namespace

std::optional<Field> checked_unknown(const Step& step, const Retirement& core, const Retirement& unknown,
                                     FieldSet omitted) {
  if (unknown[Field::pc_rdata] != 0) return Field::pc_rdata;
  // The core has gone astray, so the step is of another instruction.
  if (step.pc != core[Field::pc_rdata]) return std::nullopt;
  for (std::size_t i = 0; i < kFieldCount; ++i) {
    const auto field = static_cast<Field>(i);
    if (!omitted.has(field) && (unknown[field] & compared_bits(field, step, core[Field::mem_addr])) != 0) return field;
  }
  return std::nullopt;
}

}  // namespace rvscout
