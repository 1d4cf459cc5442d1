// A target as Verilator builds it with its own makefile and counters, in a program that replays
// recorded pins. It has no memory model and no checker. It is the peer in benchmarks, and the
// oracle for coverage.
#pragma once

#include "sim/verilator/model.hpp"

namespace rvscout {

class StockModel {
 public:
  // Builds it in `dir`.
  StockModel(const Rtl& rtl, bool coverage, fs::path dir);

  // Returns the seconds spent evaluating. If `write_coverage`, run n leaves n.dat in the folder.
  [[nodiscard]] double replay(const Recording& recording, bool write_coverage) const;

 private:
  fs::path dir_;
};

}  // namespace rvscout
