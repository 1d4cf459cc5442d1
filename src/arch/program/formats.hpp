// Programs as assembly, hex and binary files.
#pragma once

#include "arch/isa/instruction_set.hpp"
#include "arch/program/program.hpp"
#include "base/files.hpp"

namespace rvscout {

enum class FileFormat : u8 { elf, assembly, hex, binary };

// For GNU as. Linked as its first lines say, it gives the same bytes at the same addresses.
std::string to_assembly(const Program& program, const InstructionSet& set);

// Bytes with `@` byte addresses, for $readmemh, as `objcopy -O verilog` writes them.
std::string to_hex(const Program& program);

// The first file is `stem` with the format's extension. A format that cannot hold a schedule that
// matters gets `stem.schedule` beside it. A binary image starts at the lowest address; parts that
// lie far from the first go to `stem.ADDRESS.bin`.
std::vector<NewFile> program_files(const Program& program, const InstructionSet& set, FileFormat format,
                                   const fs::path& stem);

}  // namespace rvscout
