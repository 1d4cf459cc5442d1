// Other tools' coverage files: Verilator's, LCOV, and the text reports of IMC, URG and Questa.
#pragma once

#include <optional>
#include <set>
#include <unordered_map>

#include "base/files.hpp"
#include "coverage/model/tally.hpp"

namespace rvscout {

// Points that a report counts but does not name, as when it lists only what is uncovered.
struct Unlisted {
  Point like;  // their kind, group and module, and perhaps file
  Ratio ratio;
};

struct Reading {
  std::string source;
  std::string format;  // Verilator, LCOV, IMC, URG or Questa
  // With the file's own kinds, and unique names. A group is an instance, with dots between its
  // levels, or else the module or file that the report goes by. Only Verilator's points have keys.
  std::vector<Point> points;
  std::vector<u64> counts;
  std::vector<Unlisted> unlisted;
  std::map<std::string, Ratio> totals;  // by kind: as the file states them, or else as counted
  std::optional<double> percent;        // the tool's own overall score
  // Kinds for which the report lists only holes, and so may leave out an instance that has none.
  std::set<std::string> holes_only;
};

// The format is recognised from the text. Both throw InputError if it is unknown, damaged or cut
// off, or holds no data.
Reading parse_coverage(std::string_view text, const std::string& source);
Reading read_coverage(const fs::path& path);

// One fixed list of points for all the reports of one build.
//
// Covergroup bins and cover statements have the kind kFunctional. Points that the first report
// counts but does not name get stand-ins, of which a report that covers n hits the first n. So
// one report's totals are exact, and those of several together are never too high.
class Universe {
 public:
  // Throws InputError, with advice, if the report has only totals.
  explicit Universe(const Reading& first);

  [[nodiscard]] const std::vector<Point>& points() const { return points_; }
  // Throws InputError if the report has none of the points.
  [[nodiscard]] HitSet hits(const Reading& reading) const;
  // A line for each kind whose totals, from the hits, are not those that the report states.
  [[nodiscard]] std::vector<std::string> disagreements(const HitSet& hits, const Reading& reading) const;

 private:
  // The points of one kind in one group.
  struct Part {
    std::string kind;  // the file's own
    std::vector<u32> named;
    std::vector<u32> stand_ins;
  };
  struct Seen;
  static void add_unlisted(const Part& part, const Seen& seen, const HitSet& listed, HitSet& hits);

  std::vector<Point> points_;
  std::vector<Part> parts_;
  std::unordered_map<std::string, u32> point_numbers_;
  std::unordered_map<std::string, u32> part_numbers_;
};

// The points that stand in for unlisted ones.
std::vector<Point> stand_ins(const Unlisted& unlisted);

// Lines and branches as an LCOV tracefile, with instances added together. LCOV has no place for
// the other kinds. Relative paths are taken from `source_root`, unless it is empty.
std::string to_lcov(const std::vector<Point>& points, std::span<const u64> counts, const fs::path& source_root);

}  // namespace rvscout
