#include "arch/program/program.hpp"

#include <algorithm>

namespace rvscout {

bool Segment::has_code() const {
  return std::ranges::any_of(spans, [](const Span& span) { return span.content != Content::data; });
}

std::vector<Segment> Program::segments(u64 gap) const {
  std::vector<Span> ordered = spans;
  std::ranges::sort(ordered, {}, &Span::address);
  std::vector<Segment> result;
  for (const Span& span : ordered) {
    if (result.empty() || span.address - (result.back().address + result.back().bytes.size()) >= gap) {
      result.push_back({span.address, {}, {}});
    }
    Segment& segment = result.back();
    const auto source = contents(span);
    segment.bytes.resize(span.address - segment.address);
    segment.bytes.insert(segment.bytes.end(), source.begin(), source.end());
    segment.spans.push_back(span);
  }
  return result;
}

}  // namespace rvscout
