#include "check/trace/record.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "arch/isa/assembly.hpp"
#include "check/checker/describe.hpp"
#include "check/checker/store_matcher.hpp"

namespace rvscout {
namespace {

// A few letters as one number.
constexpr u64 packed(std::string_view name) {
  u64 key = 1;
  for (const char letter : name) key = key << 8 | static_cast<u8>(letter);
  return key;
}

// An access whose mask starts at its first byte, as cores give either that byte's address or the word's.
struct Bytes {
  u64 address = 0;
  u64 data = 0;
  u8 mask = 0;

  Bytes(const Record& record, Field mask_field, Field data_field) : mask(record[mask_field]) {
    if (mask == 0) return;
    const int first = std::countr_zero(mask);
    address = record[Field::mem_addr] + first;
    data = (record[data_field] & byte_mask(mask)) >> 8 * first;
    mask >>= first;
  }
};

class Comparer {
 public:
  Comparer(const Record& first, const Record& second, const InstructionSet& set) : a_(first), b_(second), set_(set) {}

  [[nodiscard]] std::optional<Difference> find() const {
    if (a_.pc() != b_.pc()) return of_values("pc", a_.pc(), b_.pc());
    if (differs(Field::insn) && bits_are_comparable()) return Difference{"instruction", bits(a_), bits(b_)};
    if (differs(Field::mode))
      return Difference{"mode", std::to_string(a_[Field::mode]), std::to_string(b_[Field::mode])};
    if (differs(Field::trap)) return Difference{"trap", trap(a_), trap(b_)};
    if (a_[Field::rd_addr] != b_[Field::rd_addr] || (a_[Field::rd_addr] != 0 && differs(Field::rd_wdata))) {
      return Difference{"register write", write(a_), write(b_)};
    }
    if (a_.trapped() || b_.trapped()) return std::nullopt;
    if (operand_differs(Field::rs1_addr, Field::rs1_rdata, &Instruction::rs1)) return of_operand(Field::rs1_rdata);
    if (operand_differs(Field::rs2_addr, Field::rs2_rdata, &Instruction::rs2)) return of_operand(Field::rs2_rdata);
    if (store_differs()) return of_access("memory write", Field::mem_wmask, Field::mem_wdata);
    if (load_differs()) return of_access("memory read", Field::mem_rmask, Field::mem_rdata);
    return find_in_csrs();
  }

 private:
  [[nodiscard]] bool both(Field field) const { return a_.has.has(field) && b_.has.has(field); }
  [[nodiscard]] bool differs(Field field) const { return a_[field] != b_[field] && both(field); }
  [[nodiscard]] Instruction instruction() const {
    return set_.decode((a_.has.has(Field::insn) ? a_ : b_)[Field::insn]);
  }

  // A fetch that faults has no bits, which our format writes as zero.
  [[nodiscard]] bool bits_are_comparable() const {
    const auto hides = [](const Record& one, const Record& other) {
      return (one.expanded && instruction_size(other[Field::insn]) == 2) || (one.trapped() && one[Field::insn] == 0);
    };
    return !hides(a_, b_) && !hides(b_, a_);
  }

  // Cores show anything at all for a register that the instruction does not read.
  [[nodiscard]] bool operand_differs(Field reg, Field value, u8 Instruction::*operand) const {
    return differs(value) && a_[reg] == b_[reg] && a_[reg] != 0 && instruction().*operand == a_[reg];
  }

  [[nodiscard]] bool store_differs() const {
    if ((a_[Field::mem_wmask] | b_[Field::mem_wmask]) == 0 || !both(Field::mem_wmask)) return false;
    const Bytes a(a_, Field::mem_wmask, Field::mem_wdata);
    const Bytes b(b_, Field::mem_wmask, Field::mem_wdata);
    if (!both(Field::mem_addr)) return a.mask != b.mask;
    return a.mask != b.mask || a.address != b.address || (a.data != b.data && both(Field::mem_wdata));
  }

  // One core may read a whole word where the other reads a part, or show a read where there is none.
  [[nodiscard]] bool load_differs() const {
    if ((a_[Field::mem_rmask] | b_[Field::mem_rmask]) == 0 || !both(Field::mem_rmask) || !both(Field::mem_addr)) {
      return false;
    }
    Bytes part(a_, Field::mem_rmask, Field::mem_rdata);
    Bytes whole(b_, Field::mem_rmask, Field::mem_rdata);
    if (part.mask > whole.mask) std::swap(part, whole);
    const u64 offset = part.address - whole.address;
    if (part.mask != 0 && offset < 8 && (u64{part.mask} << offset & ~u64{whole.mask}) == 0 &&
        (!both(Field::mem_rdata) || (whole.data >> 8 * offset & byte_mask(part.mask)) == part.data)) {
      return false;
    }
    const Op* op = instruction().op;
    return op != nullptr ? reads_memory(*op) : a_.other_writes != 0;
  }

  // Versions of Spike differ in which writes they log, so only those that both have are compared.
  [[nodiscard]] std::optional<Difference> find_in_csrs() const {
    for (const auto& a : std::span(a_.csr_writes).first(a_.csr_count)) {
      for (const auto& b : std::span(b_.csr_writes).first(b_.csr_count)) {
        if (a.number == b.number && a.value != b.value) return of_values(csr::name(a.number), a.value, b.value);
      }
    }
    return std::nullopt;
  }

  [[nodiscard]] Difference of_values(std::string what, u64 a, u64 b) const {
    return {std::move(what), hex(set_.isa(), a), hex(set_.isa(), b)};
  }
  [[nodiscard]] Difference of_operand(Field value) const {
    return of_values(std::string(kFieldNames.at(index_of(value))), a_[value], b_[value]);
  }
  [[nodiscard]] Difference of_access(std::string what, Field mask, Field data) const {
    const auto show = [&](const Record& record) {
      const Bytes bytes(record, mask, data);
      if (bytes.mask == 0 || record.has.has(data))
        return describe_bytes(set_.isa(), bytes.address, bytes.data, bytes.mask);
      return "at " + hex(set_.isa(), bytes.address);
    };
    return {std::move(what), show(a_), show(b_)};
  }
  [[nodiscard]] std::string bits(const Record& record) const {
    return fmt::format("{:#010x}  {}", record[Field::insn], disassemble(set_, record[Field::insn]));
  }
  static std::string trap(const Record& record) { return record.trapped() ? "a trap" : "no trap"; }
  [[nodiscard]] std::string write(const Record& record) const {
    if (record[Field::rd_addr] == 0) return "none";
    return fmt::format("{} = {}", register_name(record[Field::rd_addr] % 32), hex(set_.isa(), record[Field::rd_wdata]));
  }

  const Record& a_;
  const Record& b_;
  const InstructionSet& set_;
};

}  // namespace

const Rvfi kBlankRvfi{};

void record_step(const Step& step, Record& record) {
  const Instruction& instruction = step.instruction;
  record.set(Field::pc_rdata, step.pc);

  record.set(Field::insn, step.fetched ? step.bits : 0);
  record.set(Field::trap, step.trap ? 1 : 0);
  record.set(Field::mode, index_of(step.mode));
  record.set(Field::rs1_addr, instruction.rs1);
  record.set(Field::rs1_rdata, instruction.rs1 != 0 ? step.rs1_value : 0);
  record.set(Field::rs2_addr, instruction.rs2);
  record.set(Field::rs2_rdata, instruction.rs2 != 0 ? step.rs2_value : 0);
  record.set(Field::rd_addr, step.rd().index);
  record.set(Field::rd_wdata, step.rd().value);
  // RVFI has room for one read and one write, at one address.
  const MemoryAccess& first = step.accesses.front();
  const MemoryAccess& last = step.accesses.back();
  const u8 read = first.reads() ? first.done : 0;
  const u8 written = last.writes() ? last.done : 0;
  record.set(Field::mem_addr, (read | written) != 0 ? first.address : 0);
  record.set(Field::mem_rmask, read);
  record.set(Field::mem_wmask, written);
  record.set(Field::mem_rdata, first.data & byte_mask(read));
  record.set(Field::mem_wdata, last.data & byte_mask(written));
}

const InstructionSet& widest_set(unsigned xlen) {
  if (xlen == 64) {
    static const InstructionSet rv64(Isa::widest(64));
    return rv64;
  }
  static const InstructionSet rv32(Isa::widest(32));
  return rv32;
}

std::optional<u64> register_number(std::string_view name) {
  static const auto numbers = [] {
    tsl::robin_map<u64, u8, Scramble> names{{packed("fp"), 8}};
    for (u8 reg = 0; reg < 32; ++reg) {
      names[packed(register_name(reg))] = names[packed(fmt::format("x{}", reg))] = reg;
      const std::string abi = reg < 8    ? fmt::format("ft{}", reg)
                              : reg < 10 ? fmt::format("fs{}", reg - 8)
                              : reg < 18 ? fmt::format("fa{}", reg - 10)
                              : reg < 28 ? fmt::format("fs{}", reg - 16)
                                         : fmt::format("ft{}", reg - 20);
      names[packed(abi)] = names[packed(fmt::format("f{}", reg))] = Record::kFloatRegisters + reg;
    }
    return names;
  }();
  const auto found = name.size() <= 4 ? numbers.find(packed(name)) : numbers.end();
  return found != numbers.end() ? std::optional<u64>(found->second) : std::nullopt;
}

std::optional<Difference> difference(const Record& first, const Record& second, const InstructionSet& set) {
  return Comparer(first, second, set).find();
}

}  // namespace rvscout
