// Writing a table as a file of another format. Both throw InputError if that would misstate it.
#pragma once

#include "coverage/formats/table.hpp"

namespace rvscout {

// Adds a note to the table if it has kinds that LCOV lacks.
std::string to_lcov(Table& table, const fs::path& source_root);

std::string to_verilator_file(const Table& table);

}  // namespace rvscout
