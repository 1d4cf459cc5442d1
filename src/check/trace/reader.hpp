// Reads a trace in any format that rvscout knows, which it recognises from the content.
// To hold a trace against the reference model, see play.hpp.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>

#include "check/trace/record.hpp"
#include "check/trace/rvfi_text.hpp"

namespace rvscout {

enum class TraceFormat : u8 { rvfi, spike, csv, ibex, cv32e40p };

// What a trace records.
struct TraceTraits {
  TraceFormat format = TraceFormat::rvfi;
  FieldSet fields;            // the most that a record has
  unsigned xlen = 0;          // 0 if the trace does not tell
  bool omits_traps = false;   // an instruction that traps may have no record
  bool omits_silent = false;  // one that writes no register may have none
  bool has_cycles = false;
  bool has_signals = false;       // PCs and register writes, in place of whole retirements
  bool has_other_writes = false;  // see Record
  u64 preamble = 0;               // lines before the trace that are no part of it

  // As in "Spike's commit log".
  [[nodiscard]] std::string_view name() const;
};

class TraceReader {
 public:
  TraceReader(const TraceReader&) = delete;
  TraceReader& operator=(const TraceReader&) = delete;
  virtual ~TraceReader() = default;

  [[nodiscard]] const TraceTraits& traits() const { return traits_; }
  [[nodiscard]] const std::string& source() const { return source_; }

  // False at the end. Throws InputError at a wrong line, and CutOff at an end that was not meant.
  bool next(Record& record);

  // The trace is of an RV32 core. From now on, values that it sign-extends to 64 bits are cut to 32.
  void narrow() { traits_.xlen = 32; }

  // Only our own format has more than instructions. `next` hands those lines to the listener, and
  // gives up if that returns false.
  void listen(std::function<bool(const RvfiEvent&)> listener) { listener_ = std::move(listener); }
  [[nodiscard]] virtual bool has_bus_writes() const { return false; }

 protected:
  explicit TraceReader(std::string source) : source_(std::move(source)) {}
  virtual bool read(Record& record) = 0;

  // Notes a value that a four-state simulator may have printed.
  static u64 known(const Number& number, Field field, Record& record) {
    if (number.unknown.bits != 0) {
      record.unknown = record.unknown.value_or(field);
      record.unknown_bits.add(field, number.unknown.bits & ~number.unknown.partly);
    }
    return number.value;
  }

  TraceTraits traits_;
  std::function<bool(const RvfiEvent&)> listener_;

 private:
  friend std::unique_ptr<TraceReader> read_trace(std::string_view text, const std::string& source);
  friend std::unique_ptr<TraceReader> open_trace(const std::filesystem::path& path, std::string source);

  std::string source_;
  std::shared_ptr<void> mapping_;
};

// The text must outlive the reader. `source` is what messages call it. Throws InputError if the
// text is empty, is in no known format, or has no register values.
std::unique_ptr<TraceReader> read_trace(std::string_view text, const std::string& source);
// Reads a file as `read_trace` does a text. Messages call it by its path, unless there is a `source`.
std::unique_ptr<TraceReader> open_trace(const std::filesystem::path& path, std::string source = "");

}  // namespace rvscout
