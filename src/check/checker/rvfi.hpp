// A retirement as the signals of the RISC-V Formal Interface, which is how ports and files give it.
#pragma once

#include <array>
#include <string_view>

#include "base/bits.hpp"

namespace rvscout {

// The signals of the RISC-V Formal Interface, under its names. A trace may have only some.
enum class Field : u8 {
  order,
  insn,
  trap,
  intr,
  mode,
  pc_rdata,
  pc_wdata,
  rs1_addr,
  rs1_rdata,
  rs2_addr,
  rs2_rdata,
  rd_addr,
  rd_wdata,
  mem_addr,
  mem_rmask,
  mem_wmask,
  mem_rdata,
  mem_wdata,
};
constexpr auto kFieldNames = std::to_array<std::string_view>(
    {"order", "insn", "trap", "intr", "mode", "pc_rdata", "pc_wdata", "rs1_addr", "rs1_rdata", "rs2_addr", "rs2_rdata",
     "rd_addr", "rd_wdata", "mem_addr", "mem_rmask", "mem_wmask", "mem_rdata", "mem_wdata"});
constexpr std::size_t kFieldCount = kFieldNames.size();
// A waiver may also name this, for an instruction that the core counts although it traps or
// writes the count.
constexpr std::string_view kInstructionCount = "minstret";
using FieldSet = EnumSet<Field>;

// When something happened.
struct Moment {
  u64 cycle = 0;
  u64 fetch_waits = 0;  // wait states that fetches have met so far
};

struct Rvfi : Moment {
  std::array<u64, kFieldCount> values{};

  [[nodiscard]] u64 operator[](Field field) const { return values[index_of(field)]; }
  [[nodiscard]] u64& operator[](Field field) { return values[index_of(field)]; }
};

// The bits that hold X or Z. Their values read as zero.
struct UnknownBits {
  FieldSet fields;
  // By field, for those in `fields`. It is zero where the source cannot say which bits they are.
  std::array<u64, kFieldCount> bits{};

  void add(Field field, u64 mask) {
    fields.add(field);
    bits[index_of(field)] = mask;
  }
};

}  // namespace rvscout
