#include "search/fingerprint.hpp"

#include <algorithm>
#include <map>

namespace rvscout {

std::vector<std::vector<bool>> huffman_codes(std::span<const double> weights) {
  // The forest maps the weight of each subtree to the symbols under it. Equal weights keep their order.
  std::multimap<double, std::vector<std::size_t>> forest;
  for (std::size_t symbol = 0; symbol < weights.size(); ++symbol) {
    if (weights[symbol] > 0) forest.insert({weights[symbol], {symbol}});
  }
  std::vector<std::vector<bool>> codes(weights.size());
  if (forest.size() == 1) codes[forest.begin()->second[0]] = {false};
  while (forest.size() > 1) {
    std::pair<double, std::vector<std::size_t>> joined;
    for (const bool branch : {false, true}) {
      const auto lightest = forest.extract(forest.begin());
      joined.first += lightest.key();
      for (const std::size_t symbol : lightest.mapped()) {
        codes[symbol].insert(codes[symbol].begin(), branch);
        joined.second.push_back(symbol);
      }
    }
    forest.insert(std::move(joined));
  }
  return codes;
}

Fingerprinter::Fingerprinter(const InstructionSet& set, const Drafter& drafter) {
  std::vector<double> weights(kKindCount + set.ops().size());
  for (std::size_t kind = 0; kind < kKindCount; ++kind) {
    if (!drafter.offers(kind)) continue;
    if (kind >= kClassCount) {
      weights[kind] = 1;
      continue;
    }
    for (const u16 op : drafter.ops(kind))
      weights[symbol(kind, op)] = 1 / static_cast<double>(drafter.ops(kind).size());
  }
  codes_ = huffman_codes(weights);
  for (std::size_t each = 0; each < codes_.size(); ++each) {
    if (codes_[each].empty()) continue;
    std::string entry(each < kKindCount ? kind_name(each) : std::string_view(set.ops()[each - kKindCount].name));
    entry += ' ';
    for (const bool one : codes_[each]) entry += one ? '1' : '0';
    code_book_.push_back(std::move(entry));
  }
  std::ranges::sort(code_book_);
}

void Fingerprinter::write(const Packet& packet, std::span<float, kLength> fingerprint) const {
  std::ranges::fill(fingerprint, 0.F);
  std::size_t at = 0;
  for (const Item& item : packet.items) {
    for (const bool one : codes_[symbol(index_of(item.kind), item.op)]) {
      if (at < kLength) fingerprint[at++] = one ? 1 : -1;
    }
  }
}

void Fingerprinter::write_input(const Packet& packet, const Summary& summary, nn::View row) const {
  constexpr float kScale = 0.125F;  // The fingerprint's bits outnumber the other inputs, and say less.
  write(packet, std::span<float, kLength>(row.data(), kLength));
  row.leftCols(kLength) *= kScale;
  row.rightCols(summary::kSize) = kSummaryScale * summary;
}

}  // namespace rvscout
