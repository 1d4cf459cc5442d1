// What a core says that one instruction did.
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

struct Retirement {
  std::array<u64, kFieldCount> values{};
  u64 cycle = 0;
  u64 fetch_waits = 0;  // wait states that fetches have met so far

  [[nodiscard]] u64 operator[](Field field) const { return values[index_of(field)]; }
  [[nodiscard]] u64& operator[](Field field) { return values[index_of(field)]; }
};

}  // namespace rvscout
