// A reader for each format. Each takes the whole text, and throws InputError if it is damaged.
#pragma once

#include "coverage/files/lines.hpp"
#include "coverage/files/table.hpp"

namespace rvscout {

void read_verilator(Lines lines, Table& table);
void read_lcov(Lines lines, Table& table);
void read_imc_summary(Lines lines, Table& table);
void read_imc_detail(Lines lines, Table& table);
void read_urg(Lines lines, Table& table);
void read_questa(Lines lines, Table& table);

bool is_imc_summary_header(std::string_view line);
bool is_imc_detail_title(std::string_view line);
bool is_urg_title(std::string_view line);

}  // namespace rvscout
