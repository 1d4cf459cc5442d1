// Steps of the reference model as text.
#pragma once

#include <string>

#include "arch/iss/hart.hpp"

namespace rvscout {

// A value with all of XLEN's digits.
std::string hex(const Isa& isa, u64 value);

// Address, bits and disassembly.
std::string describe(const InstructionSet& set, u64 pc, u32 bits);

// The address, bits and disassembly, and then what the instruction did.
std::string describe(const InstructionSet& set, const Step& step);

// As in "timer, external".
std::string line_names(LineSet lines);

// The bytes that `mask` selects, the highest first, as in "0x1234____ at 0x80000100".
std::string describe_bytes(const Isa& isa, u64 address, u64 data, u8 mask);

}  // namespace rvscout
