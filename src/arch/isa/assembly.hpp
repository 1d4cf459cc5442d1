// Instructions as text, in GNU syntax.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "arch/isa/instruction_set.hpp"

namespace rvscout {

// The ABI name.
std::string_view register_name(unsigned reg);
// Reads an ABI name, "fp", or x0 to x31.
std::optional<u8> parse_register(std::string_view text);

// For people: "addi a0, a1, 1", "illegal" or "reserved". Targets are relative, as in ".+8".
std::string disassemble(const InstructionSet& set, u32 bits);

// Whether an assembler turns the disassembly back into the same bits. It does not for hints,
// custom ops and fields that the syntax cannot show.
bool reassembles(const InstructionSet& set, u32 bits);

// One line: an instruction, `.word N`, or one of nop, li, mv, csrr, csrw, csrs, csrc and their
// immediate forms. There are no labels. Throws InputError.
std::vector<u32> assemble(const InstructionSet& set, std::string_view line);

}  // namespace rvscout
