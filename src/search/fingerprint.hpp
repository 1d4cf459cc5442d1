// Huffman fingerprints: a packet as the bits of its items' codes.
#pragma once

#include <span>
#include <vector>

#include "search/summary.hpp"

namespace rvscout {

// An optimal prefix code. A symbol of weight zero gets no code.
std::vector<std::vector<bool>> huffman_codes(std::span<const double> weights);

class Fingerprinter {
 public:
  static constexpr std::size_t kLength = 128;
  static constexpr nn::Index kInputs = kLength + summary::kSize;

  // Each instruction and scenario weighs as much as it is likely under the uniform recipe.
  Fingerprinter(const InstructionSet& set, const Drafter& drafter);

  // Bits are +1 and -1. Zeros pad a short fingerprint, and a long one is cut.
  void write(const Packet& packet, std::span<float, kLength> fingerprint) const;
  // Writes the fingerprint and then the summary, scaled for a network.
  void write_input(const Packet& packet, const Summary& summary, nn::View row) const;

  // Each op or scenario with its code, as in "add 0110", in alphabetical order. Two fingerprinters'
  // bits mean the same if these lists are equal.
  [[nodiscard]] const Names& code_book() const { return code_book_; }

 private:
  [[nodiscard]] std::size_t symbol(std::size_t kind, u16 op) const {
    return kind < kClassCount ? kKindCount + op : kind;
  }

  std::vector<std::vector<bool>> codes_;
  Names code_book_;
};

}  // namespace rvscout
