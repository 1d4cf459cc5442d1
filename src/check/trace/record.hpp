// One instruction of a trace, whatever the trace's format.
#pragma once

#include <optional>
#include <string>

#include "arch/iss/hart.hpp"
#include "check/checker/rvfi.hpp"

namespace rvscout {

// Copying this is faster than the instruction that compilers choose for clearing one.
extern const Rvfi kBlankRvfi;

struct Record {
  struct CsrWrite {
    u64 number = 0;
    u64 value = 0;
  };

  Rvfi values;                   // zero where the record says nothing
  FieldSet has;                  // what it does say
  std::optional<Field> unknown;  // a field that the instruction uses, and that holds X or Z
  UnknownBits unknown_bits;      // of every field, leaving out digits that are only partly so
  bool expanded = false;         // a compressed instruction would show as its 32-bit equivalent
  u8 csr_count = 0;
  u64 other_writes = 0;  // a hash of the writes to floating-point registers, and to a second integer one
  std::array<CsrWrite, 4> csr_writes{};
  u64 line = 0;
  std::string_view text;  // of that line

  [[nodiscard]] u64 operator[](Field field) const { return values[field]; }
  [[nodiscard]] u64 pc() const { return values[Field::pc_rdata]; }
  [[nodiscard]] bool trapped() const { return values[Field::trap] != 0; }
  [[nodiscard]] bool writes_register() const { return values[Field::rd_addr] != 0 || other_writes != 0; }

  void set(Field field, u64 value) {
    values[field] = value;
    has.add(field);
  }
  // Makes this the record of an instruction that does nothing.
  void start(u64 pc) {
    start(kBlankRvfi, {Field::pc_rdata, Field::rd_addr, Field::rd_wdata});
    values[Field::pc_rdata] = pc;
  }
  void start(const Rvfi& retirement, FieldSet fields) {
    values = retirement;
    has = fields;
    unknown.reset();
    unknown_bits.fields = {};
    expanded = false;
    csr_count = other_writes = 0;
  }
  // Floating-point registers are numbered from kFloatRegisters. A write to x0 is none.
  void add_write(u64 reg, u64 value) {
    if (reg == 0) return;
    if (reg < kFloatRegisters && values[Field::rd_addr] == 0) {
      values[Field::rd_addr] = reg;
      values[Field::rd_wdata] = value;
    } else {
      other_writes += (value ^ value >> 32) * 0x9e3779b97f4a7c15 + reg * 0xbf58476d1ce4e5b9;
    }
  }

  static constexpr u64 kFloatRegisters = 32;
};

// Sets every field but `order`, `intr` and `pc_wdata` from a step of the reference model.
void record_step(const Step& step, Record& record);

// Every instruction that rvscout knows, for reading traces of cores that it knows nothing of.
const InstructionSet& widest_set(unsigned xlen);

// The number of an integer or floating-point register, by its ABI name or as in x5 and f5.
std::optional<u64> register_number(std::string_view name);

inline bool reads_memory(const Op& op) {
  return op.action == Action::load || op.action == Action::load_reserved || op.action == Action::amo;
}

constexpr u64 kEcallBits = 0x00000073;
constexpr u64 kMretBits = 0x30200073;
constexpr u64 kWfiBits = 0x10500073;

// Spike starts with a few instructions of its own, which jump to the program.
constexpr Region kBootRom{0x1000, 0x20};
inline bool starts_boot_rom(const Record& record) {
  constexpr u64 kAuipcT0 = 0x297;
  return record.pc() == kBootRom.base && record[Field::insn] == kAuipcT0;
}

struct Difference {
  std::string what;
  std::string first;
  std::string second;
};

// The first thing that both records say, and say differently.
std::optional<Difference> difference(const Record& first, const Record& second, const InstructionSet& set);

}  // namespace rvscout
