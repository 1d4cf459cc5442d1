// The parts of URG's text reports. Each reads from below its title to the next one.
#pragma once

#include "coverage/formats/formats.hpp"

namespace rvscout {

// The next line, unless it is a title.
bool next_in_part(ReportLines& lines, std::string_view& line);

// `metric` is as in the title "Cond Coverage for Module : alu".
void read_urg_metric(std::string_view metric, ReportLines& lines, Table& table, const Owner& owner);
void read_urg_group(std::string_view name, ReportLines& lines, Table& table);
// The whole of asserts.txt, or one module's assertions.
void read_urg_assertions(ReportLines& lines, Table& table, const Owner& owner);

// Throws InputError if the file ends here, and the section lacks rows.
void require_whole(const ReportLines& lines, const Table& table, const Section& section);

}  // namespace rvscout
