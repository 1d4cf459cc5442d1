// Programs as ELF executables. The schedule travels in a section of its own.
#pragma once

#include "arch/isa/isa.hpp"
#include "arch/program/program.hpp"
#include "base/files.hpp"

namespace rvscout {

constexpr std::string_view kScheduleSection = ".rvscout.schedule";
constexpr std::string_view kTohostSymbol = "tohost";

void write_elf(const Program& program, const Isa& isa, const fs::path& path);
std::string to_elf(const Program& program, const Isa& isa);

// Reads a linked, little-endian RISC-V executable. Without a `tohost` symbol, it ends by `ecall`.
// Throws InputError.
Program read_elf(const fs::path& path);
// `source` is what messages call it.
Program parse_elf(std::string bytes, const std::string& source);

// Whether a file that was found in a folder is meant as a program: it is one for RISC-V, or its name
// ends in `.elf`, or it is cut off too early to tell. Object files are not. Throws InputError.
bool is_meant_as_program(const fs::path& path);
// Whether the file is a program that rvscout generated.
bool is_generated_elf(const fs::path& path);

}  // namespace rvscout
