// One side of a comparison: a trace, with a few records in view ahead and behind.
#pragma once

#include <vector>

#include "check/trace/reader.hpp"

namespace rvscout {

class Cursor {
 public:
  static constexpr u64 kAhead = 40;
  static constexpr u64 kBehind = 8;

  // With `only_writes`, it hides the records that write no register.
  Cursor(TraceReader& reader, bool only_writes);
  Cursor(const Cursor&) = delete;
  Cursor& operator=(const Cursor&) = delete;
  ~Cursor() { reader_.listen({}); }

  [[nodiscard]] const TraceTraits& traits() const { return reader_.traits(); }
  [[nodiscard]] const std::string& source() const { return reader_.source(); }

  // The record `distance` after the current one, which is below kAhead. Null past the trace's end.
  const Record* ahead(u64 distance = 0) {
    while (at_ + distance >= read_) {
      if (!read()) return nullptr;
    }
    return &ring_[(at_ + distance) % kRing];
  }
  // Like ahead(), once that has been asked.
  [[nodiscard]] const Record* current() const { return at_ < read_ ? &ring_[at_ % kRing] : nullptr; }
  // From 1 to kBehind + 1. Null before the trace's start.
  [[nodiscard]] const Record* behind(u64 distance) const {
    return distance <= at_ ? &ring_[(at_ - distance) % kRing] : nullptr;
  }
  // There must be a current record.
  void advance();

  // Whether the current record is of an instruction that trapped. Where the format does not say,
  // this goes by where the next one is. `mode` is the privilege mode, if anything tells it.
  bool at_trap(std::optional<u64> mode);

  // The fields that some record before the current one has.
  [[nodiscard]] FieldSet seen() const { return seen_; }
  // Whether one of those records wrote a register.
  [[nodiscard]] bool wrote() const { return wrote_; }
  [[nodiscard]] u64 passed() const { return at_; }
  [[nodiscard]] u64 hidden() const { return hidden_; }

  // The rest is known once ahead() has given null.
  [[nodiscard]] bool ends_with_ecall() const { return last_bits_ == kEcallBits; }
  // Empty unless the trace is.
  [[nodiscard]] const std::string& cut_off() const { return cut_off_; }
  // Empty unless the trace shows that its run went wrong, whatever another trace says.
  [[nodiscard]] std::string broken() const;

 private:
  static constexpr u64 kRing = 64;

  bool read();
  void note(const RvfiEvent& event);

  TraceReader& reader_;
  bool only_writes_;
  std::vector<Record> ring_{kRing};
  u64 at_ = 0;
  u64 read_ = 0;
  u64 hidden_ = 0;
  bool over_ = false;
  bool wrote_ = false;
  FieldSet seen_;
  std::string cut_off_;
  std::string complaint_;  // of the testbench

  std::array<u64, 32> registers_{};
  std::optional<u64> handler_;  // as last written to mtvec

  u64 last_pc_ = 0;
  u64 last_bits_ = 0;
  u64 last_line_ = 0;
  u64 repeats_ = 0;  // of the last record read, if it cannot be a jump to itself
};

}  // namespace rvscout
