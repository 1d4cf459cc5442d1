// A reader for each format. Each takes the whole text, and throws InputError if it is damaged.
#pragma once

#include "coverage/files/lines.hpp"
#include "coverage/files/table.hpp"

namespace rvscout {

void read_verilator(Lines lines, Table& table);
void read_lcov(Lines lines, Table& table);

}  // namespace rvscout
