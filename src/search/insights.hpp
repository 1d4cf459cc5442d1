// What a strategy chose over a run, and how well it predicted, in a bounded number of spans.
#pragma once

#include <map>
#include <span>
#include <string>

#include "gen/draft.hpp"

namespace rvscout {

// What a strategy expected of a sample before it learned from that sample.
struct Prediction {
  std::string_view of;  // a phrase for a reader, as in "cycles of a sample"
  float predicted = 0;
  float actual = 0;
};

// Sums over predictions of one quantity.
struct Accuracy {
  double count = 0;
  double predicted = 0;
  double actual = 0;
  double predicted_squares = 0;
  double actual_squares = 0;
  double products = 0;

  [[nodiscard]] double mean_predicted() const { return predicted / count; }
  [[nodiscard]] double mean_actual() const { return actual / count; }
  // Pearson's correlation coefficient. There is none where either side did not vary.
  [[nodiscard]] std::optional<double> correlation() const;
  Accuracy& operator+=(const Accuracy& other);
};

// Consecutive programs of a search.
struct Insight {
  u64 programs = 0;  // The run's totals at the end of these programs.
  u64 cycles = 0;
  std::array<u64, kKindCount> items{};       // The items that the programs held, by kind.
  std::map<std::string, Accuracy> accuracy;  // by `Prediction::of`; empty if nothing was predicted

  // A kind's share of all the items, from 0 to 1.
  [[nodiscard]] double share(std::size_t kind) const;
  void serialize(auto& archive) { archive(programs, cycles, items, accuracy); }
};

class Insights {
 public:
  static constexpr std::size_t kMostSpans = 64;

  // Notes a program that has run, and that brought the run to these totals.
  void add(const Draft& draft, std::span<const Prediction> predictions, u64 programs, u64 cycles);
  // All spans but the last have the same number of programs.
  [[nodiscard]] const std::vector<Insight>& spans() const { return spans_; }

  void serialize(auto& archive) { archive(spans_, width_, added_); }

 private:
  void halve();

  std::vector<Insight> spans_;
  u64 width_ = 1;  // in programs
  u64 added_ = 0;
};

}  // namespace rvscout
