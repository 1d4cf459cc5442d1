// A program: its memory image, and what a testbench needs in order to run it.
#pragma once

#include <array>
#include <bit>
#include <cstring>
#include <span>
#include <vector>

#include "arch/program/schedule.hpp"

namespace rvscout {

enum class Content : u8 {
  data,
  frame,  // the fixed start, handler and end code
  body,
};

// Consecutive bytes of the image. Spans do not overlap, and are in no particular order.
struct Span {
  u64 address = 0;
  u32 offset = 0;  // in Program::bytes
  u32 size = 0;
  Content content = Content::data;
  bool operator==(const Span&) const = default;
};

// Spans that lie close together, with the gaps filled with zeros.
struct Segment {
  u64 address = 0;
  std::vector<u8> bytes;
  std::vector<Span> spans;  // by address
  [[nodiscard]] bool has_code() const;
};

// How a program says that it has ended, and whether it passed its own checks.
enum class Ending : u8 {
  tohost,     // it stores 1 there, or 2n + 1 if test n failed
  ecall,      // with a0 zero if it passed
  signature,  // it stores 0x001 to `tohost` for a pass and 0x101 for a failure, as riscv-dv does
};

struct Program {
  unsigned xlen = 32;
  u64 entry = 0;
  Ending ending = Ending::tohost;
  u64 tohost = 0;  // `fromhost` follows it
  std::vector<u8> bytes;
  std::vector<Span> spans;
  Schedule schedule;
  u64 body_instructions = 0;  // emitted; 0 for a program that we did not generate

  static constexpr u64 kFromhostOffset = 8;

  void add(u64 address, std::span<const u8> more, Content content) {
    grow(address, more.size(), content);
    bytes.insert(bytes.end(), more.begin(), more.end());
  }

  // Adds the low `size` bytes of a value.
  void add(u64 address, u64 value, unsigned size, Content content) {
    grow(address, size, content);
    const auto word = std::bit_cast<std::array<u8, sizeof value>>(value);
    bytes.insert(bytes.end(), word.begin(), word.end());
    bytes.erase(bytes.end() - (sizeof value - size), bytes.end());
  }

  [[nodiscard]] std::span<const u8> contents(const Span& span) const { return {&bytes[span.offset], span.size}; }

  // In address order. Spans less than `gap` apart share a segment.
  [[nodiscard]] std::vector<Segment> segments(u64 gap) const;

  // Writes the image into anything that has write(address, bytes).
  template <class Store>
  void load_into(Store& memory) const {
    for (const Span& span : spans) memory.write(span.address, contents(span));
  }

  bool operator==(const Program&) const = default;

 private:
  void grow(u64 address, std::size_t size, Content content) {
    if (spans.empty() || spans.back().address + spans.back().size != address || spans.back().content != content) {
      spans.push_back({address, static_cast<u32>(bytes.size()), 0, content});
    }
    spans.back().size += size;
  }
};

}  // namespace rvscout
