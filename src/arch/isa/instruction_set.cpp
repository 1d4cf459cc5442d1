#include "arch/isa/instruction_set.hpp"

#include <algorithm>
#include <map>

#include "arch/extensions/table.hpp"

namespace rvscout {
namespace {

Op fitted(Op op, const Isa& isa) {
  static_cast<Behaviour&>(op) = isa.xlen == 32 ? op.rv32 : op.rv64;
  if (op.shift_amount && isa.xlen == 32) {
    op.reserved_bits |= op.imm.insert(32);
    op.imm.narrow(31);
  }
  if (isa.embedded) {
    for (RegField* field : {&op.rd, &op.rs1, &op.rs2}) {
      if (field->mask == 31) op.reserved_bits |= field->insert(16);
      field->ordinary &= 0xffff;
    }
  }
  return op;
}

}  // namespace

InstructionSet::InstructionSet(const Isa& isa, const std::vector<Op>& custom) : isa_(isa) {
  for (const std::vector<Op>* source : {&all_ops(), &custom}) {
    for (const Op& op : *source) {
      const bool is_in_isa = isa.extensions.has_all(op.needs) || isa.extensions.has_any(op.also_in);
      if (!is_in_isa || (op.only_xlen != 0 && op.only_xlen != isa.xlen)) continue;
      ops_.push_back(fitted(op, isa));
      ops_.back().id = ops_.size() - 1;
    }
  }
  build_decoder();
}

void InstructionSet::build_decoder() {
  std::vector<const Op*> ordered(ops_.size());
  std::ranges::transform(ops_, ordered.begin(), [](const Op& op) { return &op; });
  std::ranges::stable_sort(ordered, std::greater{}, [](const Op* op) { return std::popcount(op->mask); });

  // Keys with the same candidates share a run. Adding an op to a key moves it to a longer run.
  first_.assign(kKeys, 0);
  candidates_ = {nullptr};
  for (const Op* op : ordered) {
    std::map<u16, u16> extended;
    const u32 free = (op->compressed() ? kCompressedKeyBits : kFullKeyBits) & ~op->mask;
    u32 subset = 0;
    do {
      u16& first = first_[key(op->match | subset)];
      const auto [entry, is_new] = extended.try_emplace(first, candidates_.size());
      if (is_new) {
        for (std::size_t i = first; candidates_[i] != nullptr; ++i) candidates_.push_back(candidates_[i]);
        candidates_.insert(candidates_.end(), {op, nullptr});
      }
      first = entry->second;
      subset = (subset - free) & free;
    } while (subset != 0);
  }
}

const Op* InstructionSet::find(std::string_view name) const {
  const auto found = std::ranges::find(ops_, name, &Op::name);
  return found == ops_.end() ? nullptr : &*found;
}

}  // namespace rvscout
