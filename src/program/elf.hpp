// Programs as ELF executables. The schedule travels in a section of its own.
#pragma once

#include "base/files.hpp"
#include "isa/isa.hpp"
#include "program/program.hpp"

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

}  // namespace rvscout
