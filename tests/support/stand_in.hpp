// A simulator for the command back end that is only the reference model and a shell script.
#pragma once

#include "support/support.hpp"

namespace rvscout {

// Writes a target file. The script runs `before`, writes trace.txt and an LCOV report, and runs
// `after`. In both, $1 is the program, $n counts the runs from 1, and $here is the test's folder.
inline std::string stand_in(const Scratch& scratch, const std::string& before = "", const std::string& after = "",
                            const std::string& settings = "", const std::string& format = "rvfi") {
  scratch.write("stand in.sh", fmt::format(R"(here=$(dirname "$0")
echo >>"$here/runs"
n=$(wc -l <"$here/runs")
{}
'{}' iss --target demo "$1" --out trace.txt --format {}
printf 'SF:a.sv\nDA:1,1\nDA:2,%d\nDA:3,0\nend_of_record\n' $(($(wc -l <trace.txt) > 200)) >report.info
{}
)",
                                           before, rvscout_path(), format, after));
  return scratch.write("stand-in.toml", R"(extends = "demo"
generator.ban = ["csr", "illegal", "mode", "pmp"]
[simulator]
run = ["sh", "{here}/stand in.sh", "{elf}"]
coverage = "report.info"
)" + settings);
}

}  // namespace rvscout
