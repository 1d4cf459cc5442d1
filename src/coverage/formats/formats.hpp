// A reader for each format. Each takes the whole text, and throws InputError if it is damaged.
#pragma once

#include "coverage/formats/lines.hpp"
#include "coverage/formats/table.hpp"

namespace rvscout {

void read_verilator(ReportLines lines, Table& table);
void read_lcov(ReportLines lines, Table& table);
void read_imc_summary(ReportLines lines, Table& table);
void read_imc_detail(ReportLines lines, Table& table);
void read_urg(ReportLines lines, Table& table);
void read_questa(ReportLines lines, Table& table);

bool is_imc_summary_header(std::string_view line);
bool is_imc_detail_title(std::string_view line);
bool is_urg_title(std::string_view line);

}  // namespace rvscout
