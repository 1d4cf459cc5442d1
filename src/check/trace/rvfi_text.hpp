// Our own trace format, which any testbench can write with $fdisplay. docs/traces.md defines it.
#pragma once

#include <vector>

#include "check/checker/rvfi.hpp"
#include "check/trace/lines.hpp"

namespace rvscout {

// One line. Members that its kind does not have hold whatever they held before.
struct RvfiEvent {
  enum class Kind : u8 { retirement, reset, pc, reg, intr, write, irq, protocol, unknown, end };
  static constexpr auto kKindNames =
      std::to_array<std::string_view>({"r", "reset", "pc", "reg", "intr", "w", "irq", "protocol", "unknown", "end"});
  enum class Why : u8 { tohost, idle, limit };
  static constexpr auto kWhyNames = std::to_array<std::string_view>({"tohost", "idle", "limit"});

  Kind kind = Kind::reset;
  u64 cycle = 0;
  u64 line = 0;

  // `r`, and `pc`, which has only Field::pc_rdata. The cycle and the fetch waits are filled in.
  // Fields that the record lacks are zero.
  Rvfi retirement{};
  std::array<UnknownDigits, kFieldCount> unknown{};  // by field
  bool has_unknown = false;                          // in any of those

  Number reg{};             // `reg`: the register's number
  Number address{};         // `w`
  Number data{};            // `w` and `reg`
  Number mask{};            // `w`
  Number lines{};           // `irq`
  std::string_view text{};  // `protocol` and `unknown`; it lies in the reader's text
  Why why = Why::tohost;    // `end`
};

// Every method throws InputError, with the source and the line, if the text is wrong or cut off
// within a line. The records before that line are all given first.
class RvfiReader {
 public:
  // Reads the first line. The text must outlive the reader. `source` is what messages call it.
  RvfiReader(std::string_view text, std::string source);
  // From a cursor at the start of the first line.
  explicit RvfiReader(Lines lines);

  // Those that each `r` line has.
  [[nodiscard]] FieldSet fields() const { return fields_; }
  // 0 if the first line does not say.
  [[nodiscard]] unsigned xlen() const { return xlen_; }

  // False at the end of the text.
  bool next(RvfiEvent& event);
  // Whether `end` has been read. A trace that stops without it is cut off.
  [[nodiscard]] bool ended() const { return ended_; }
  // At the line that was read last.
  [[nodiscard]] const Lines& lines() const { return lines_; }

 private:
  bool next_line();
  void read_heading();
  void read_setting();
  void read_retirement(RvfiEvent& event);

  Lines lines_;
  std::vector<Field> columns_;
  FieldSet fields_;
  u64 version_ = 0;  // the two differ only in the number of the NMI's line
  unsigned xlen_ = 0;
  bool ended_ = false;
};

// Each method appends one line to `out`, in version 1 of the format.
class RvfiWriter {
 public:
  // Writes the first line. `out` must outlive the writer, and may be emptied between lines.
  RvfiWriter(std::string& out, FieldSet fields, unsigned xlen);

  void write(const Rvfi& retirement);
  void write(const RvfiEvent& event);

 private:
  std::string& out_;
  FieldSet fields_;
};

}  // namespace rvscout
