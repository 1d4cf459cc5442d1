// How the checker holds one retirement against the model's step.
#include "check/checker/checker.hpp"
#include "check/checker/describe.hpp"
#include "check/checker/used_bits.hpp"

namespace rvscout {
namespace {

// Gives a list's accesses of one kind in turn, and then empty ones.
class AccessesOfKind {
 public:
  AccessesOfKind(const MemoryAccesses& all, Access kind) : next_(all.begin()), end_(all.end()), kind_(kind) { skip(); }

  [[nodiscard]] bool has_more() const { return next_ != end_; }
  const MemoryAccess& take() {
    static constexpr MemoryAccess kNone;
    if (!has_more()) return kNone;
    const MemoryAccess& access = *next_++;
    skip();
    return access;
  }

 private:
  void skip() {
    while (has_more() && (next_->kind != kind_ || next_->done == 0)) ++next_;
  }

  const MemoryAccess* next_;
  const MemoryAccess* end_;
  Access kind_;
};

}  // namespace

// The bits of the next instruction's result that may hold anything, and so X too. That is so of a CSR
// that nothing has written.
u64 Checker::open_result(const Retirement& core) {
  const Instruction next = instruction_at(core.pc);
  if (next.op == nullptr) return 0;
  if (profile_.result_is_open(hart_.bits_at(core.pc))) return ~u64{0};
  const u16 number = next.imm & 0xfff;
  const bool reads_csr = next.op->cls == Class::csr && hart_.csrs().permits(number, false, hart_.mode());
  return reads_csr ? hart_.csrs().read(number).unknown : 0;
}

// RVFI leaves many bits free, and only the others must be known.
void Checker::require_known(const Retirement& core, const Step& step, u64 open_result) {
  const MemoryAccess& read = AccessesOfKind(step.accesses, kRead).take();
  const MemoryAccess& written = AccessesOfKind(step.accesses, kWrite).take();
  const u64 offset = core.accesses.empty() ? 0 : (step.accesses.front().address - core.accesses.front().address) % 8;
  const Use use{.fetched = step.fetched,
                .ran = !step.trap,
                .reads_rs1 = step.instruction.rs1 != 0,
                .reads_rs2 = step.instruction.rs2 != 0,
                .writes_rd = !step.writes.empty(),
                .loads = read.done != 0,
                .read = u64{read.done} << offset,
                .written = u64{written.done} << offset};
  for (std::size_t i = 0; i < kFieldCount; ++i) {
    const auto field = static_cast<Field>(i);
    if (!core.unknown->fields.has(field) || !core.has.has(field)) continue;
    const u64 bits = core.unknown->bits.at(i);
    if (field == Field::rd_wdata && open_result != 0 && (bits & ~open_result) == 0) continue;
    if (((bits != 0 ? bits : ~u64{0}) & used_bits(field, use)) != 0) return fail_unknown(kFieldNames.at(i), cycle_);
  }
}

void Checker::compare(const Retirement& core, const Step& step) {
  if (step.fetched && !(core.is_expanded && instruction_size(step.bits) == 2))
    expect(Field::insn, step.bits, core.bits);
  expect(Field::order, first_order_ + retired_ - 1, core.order);
  expect(Field::mode, index_of(step.mode), core.mode);
  const Instruction& instruction = step.instruction;
  const u64 traps = step.trap ? 1 : 0;
  // A wrong base register makes an access trap, or not, and is the better clue.
  if (core.trap != traps && instruction.rs1 != 0 && instruction.op->bytes != 0 && core.rs1.index == instruction.rs1) {
    expect(Field::rs1_rdata, step.rs1_value, core.rs1.value);
  }
  expect(Field::trap, traps, core.trap);
  if (step.trap) {
    // Where traps are not reported, the write that was offered belongs to a later instruction.
    if (core.has.has(Field::trap)) compare_writes(core, step);
    // Cores give either the handler or the next instruction as the next PC. The next retirement tells.
    return;
  }
  if (instruction.rs1 != 0) {
    expect(Field::rs1_addr, instruction.rs1, core.rs1.index);
    expect(Field::rs1_rdata, step.rs1_value, core.rs1.value);
  }
  if (instruction.rs2 != 0) {
    expect(Field::rs2_addr, instruction.rs2, core.rs2.index);
    expect(Field::rs2_rdata, step.rs2_value, core.rs2.value);
  }
  if (fields_.has(Field::mem_addr) && (!step.accesses.empty() || !core.accesses.empty())) {
    if (core.has.has_all({Field::mem_addr, Field::mem_rmask})) compare_accesses(core, step, kRead);
    if (core.has.has(Field::mem_wmask)) compare_accesses(core, step, kWrite);
  }
  compare_writes(core, step);
  expect(Field::pc_wdata, step.next_pc, core.next_pc);
}

// Both lists are in the order of the instruction's definition.
inline void Checker::compare_writes(const Retirement& core, const Step& step) {
  const auto at = [](const RegisterWrites& writes, std::size_t i) {
    return i < writes.size() ? writes[i] : RegisterWrite{};
  };
  compare_write(core.writes.front(), step.writes.front(), step);
  for (std::size_t i = 1; i < std::max(core.writes.size(), step.writes.size()); ++i) {
    compare_write(at(core.writes, i), at(step.writes, i), step);
  }
}

// Where a difference is legal or waived, the model takes the core's value and goes on from there.
inline void Checker::compare_write(const RegisterWrite& actual, const RegisterWrite& expected, const Step& step) {
  if (!expect(Field::rd_addr, expected.number(), actual.number()) && !step.trap) {
    hart_.set_reg(expected.index, overwritten_);
    return hart_.set_reg(actual.index % 32, actual.value);
  }
  if (expected.number() == 0) return;
  const Op& op = *step.instruction.op;
  // A failed store-conditional may give any code but zero.
  const bool any_code = op.action == Action::store_conditional && expected.value != 0 && actual.value != 0;
  unchecked_.custom_results += op.cls == Class::custom ? 1 : 0;
  if (!any_code && op.cls != Class::custom && expect(Field::rd_wdata, expected.value, actual.value)) return;
  hart_.set_reg(expected.index, actual.value);
  // The model's CSR is now in doubt, unless this has replaced it.
  if (op.cls == Class::csr && op.action != Action::csr_write) {
    hart_.csrs().leave_open(step.csr(), csr::is_counter(step.csr()) ? ~u64{0} : actual.value ^ expected.value);
  }
}

// A core may show a read where the instruction needs none.
void Checker::compare_accesses(const Retirement& core, const Step& step, Access kind) {
  AccessesOfKind actual(core.accesses, kind);
  AccessesOfKind expected(step.accesses, kind);
  while (expected.has_more() || (kind == kWrite && actual.has_more()))
    compare_access(core, actual.take(), expected.take(), kind);
}

void Checker::compare_access(const Retirement& core, const MemoryAccess& actual, const MemoryAccess& expected,
                             Access kind) {
  const Field mask = kind == kRead ? Field::mem_rmask : Field::mem_wmask;
  const Field data = kind == kRead ? Field::mem_rdata : Field::mem_wdata;
  // Where the model's bytes begin among the core's.
  const u64 offset =
      actual.done == 0 || expected.done == 0 ? 0 : (expected.address - actual.address) & profile_.isa.mask();
  const u64 wanted = offset < 8 ? u64{expected.done} << offset : ~u64{0};
  const bool same_bytes = (kind == kRead ? actual.done & wanted : actual.done) == wanted;
  if (same_bytes &&
      (!core.has.has(data) || ((actual.data >> 8 * offset ^ expected.data) & byte_mask(expected.done)) == 0))
    return;
  const bool is_waived = same_bytes ? waived(kFieldNames.at(index_of(data)), expected.data, actual.data)
                                    : waived(kFieldNames.at(index_of(mask)), wanted, actual.done);
  if (is_waived) return;
  const bool lacks_data = actual.done != 0 && !core.has.has(data);
  report(kind == kRead ? "memory read" : "memory write",
         describe_bytes(profile_.isa, expected.address, expected.data, expected.done),
         lacks_data ? "at " + hex(profile_.isa, actual.address + std::countr_zero(actual.done))
                    : describe_bytes(profile_.isa, actual.address, actual.data, actual.done));
}

}  // namespace rvscout
