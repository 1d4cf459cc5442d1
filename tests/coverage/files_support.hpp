// What the tests of coverage files share.
#pragma once

#include "coverage/formats/reading.hpp"
#include "support/support.hpp"

namespace rvscout {

inline std::string fixture(const std::string& name) { return read_file(SOURCE_DIR "/tests/coverage/files/" + name); }

// As in "branch 1/2, line 3/4".
inline std::string totals_of(const Reading& reading) {
  Words kinds;
  for (const auto& [kind, ratio] : reading.totals)
    kinds.push_back(fmt::format("{} {}/{}", kind, ratio.covered, ratio.total));
  return fmt::format("{}", fmt::join(kinds, ", "));
}

// A line of a Verilator file, for the module `alu`.
inline std::string dat_line(const std::string& kind, u32 line, const std::string& comment, const std::string& instance,
                            u64 count, const std::string& lines = "") {
  return fmt::format("C '\1f\2rtl/alu.sv\1l\2{}\1n\2{}\1page\2v_{}/alu\1o\2{}{}\1h\2{}' {}\n", line, 3, kind, comment,
                     lines.empty() ? "" : "\1S\2" + lines, instance, count);
}

// An IMC report of the uncovered ones among an instance's blocks.
inline std::string imc_holes(const std::vector<unsigned>& holes, unsigned total,
                             const std::string& instance = "tb.alu") {
  std::string text = fmt::format(
      "Uncovered Block Detail Report, Instance Based\n\nInstance name: {}\nType name: alu\n"
      "File name: alu.sv\nNumber of uncovered blocks: {} of {}\n\n",
      instance, holes.size(), total);
  for (const unsigned hole : holes)
    text += fmt::format("0      {0}     {1}    code block    {1}    x = 1;\n", hole, hole + 10);
  return text;
}

inline Words names_of(const std::vector<Point>& points, const HitSet& hits) {
  Words names;
  hits.for_each([&](std::size_t point) { names.push_back(points[point].name); });
  return names;
}

}  // namespace rvscout
