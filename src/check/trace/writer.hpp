// Writes what the reference model does as a trace file.
#pragma once

#include <fstream>

#include "check/trace/reader.hpp"
#include "check/trace/run_alone.hpp"

namespace rvscout {

class TraceWriter {
 public:
  // The format is ours, Spike's or riscv-dv's. Throws InputError if the file cannot be made.
  TraceWriter(const std::filesystem::path& path, TraceFormat format, unsigned xlen);

  // These two throw ToolError unless every byte was written.
  void write(const Step& step);
  void finish(const LoneRun& run);

 private:
  void write_rvfi(const Step& step);
  void write_bus(const MemoryAccess& access, RvfiWriter& writer);
  void write_spike(const Step& step);
  void write_csv(const Step& step);
  void flush(std::size_t size);

  std::filesystem::path path_;
  std::ofstream file_;
  TraceFormat format_;
  unsigned xlen_;
  std::string buffer_;
  std::optional<RvfiWriter> rvfi_;
  Record record_;
  RvfiEvent event_;
  u64 count_ = 0;
};

}  // namespace rvscout
