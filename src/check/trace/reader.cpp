#include "check/trace/reader.hpp"

#include <fcntl.h>
#include <sys/mman.h>

#include <cerrno>
#include <cstring>

#include "base/process.hpp"
#include "check/trace/formats.hpp"

namespace rvscout {

std::string_view TraceTraits::name() const {
  constexpr auto kNames = std::to_array<std::string_view>(
      {"rvscout's RVFI text", "Spike's commit log", "riscv-dv's CSV", "Ibex's tracer", "CV32E40P's tracer"});
  return kNames.at(index_of(format));
}

bool TraceReader::next(Record& record) {
  if (!read(record)) return false;
  if (traits_.xlen != 32) return true;
  for (const Field field : {Field::pc_rdata, Field::rd_wdata, Field::mem_addr}) {
    if (record[field] >> 31 == low_mask(33)) record.values[field] &= low_mask(32);
  }
  return true;
}

std::unique_ptr<TraceReader> read_trace(std::string_view text, const std::string& source) {
  // Tools print banners and warnings first.
  constexpr u64 kLongestPreamble = 1000;
  Lines lines(text, source);
  u64 preamble = 0;
  for (; preamble <= kLongestPreamble && lines.next(); preamble += lines.peek() == '#' ? 0 : 1) {
    for (const auto attempt : {try_rvfi, try_spike, try_tracer, try_csv}) {
      std::unique_ptr<TraceReader> reader = attempt(lines);
      if (!reader) continue;
      reader->traits_.preamble = preamble;
      return reader;
    }
  }
  if (preamble == 0) throw InputError("{}: the trace is empty", source);
  throw InputError(
      "{}: this is not a trace in a known format: Spike's commit log, Ibex's or CV32E40P's tracer with its heading, "
      "riscv-dv's CSV with its heading, or rvscout's RVFI text. It must be plain text, not compressed or UTF-16",
      source);
}

std::unique_ptr<TraceReader> open_trace(const std::filesystem::path& path, std::string source) {
  if (source.empty()) source = path;
  std::error_code error;
  const std::size_t size = std::filesystem::file_size(path, error);
  if (error) throw InputError("{}: cannot read: {}", path.string(), error.message());
  if (size == 0) return read_trace("", source);
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  void* bytes = file.get() < 0 ? MAP_FAILED : mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file.get(), 0);
  if (bytes == MAP_FAILED) throw InputError("{}: cannot read: {}", path.string(), std::strerror(errno));
  std::shared_ptr<void> mapping(bytes, [size](void* start) { munmap(start, size); });
  std::unique_ptr<TraceReader> reader = read_trace({static_cast<const char*>(bytes), size}, source);
  reader->mapping_ = std::move(mapping);
  return reader;
}

}  // namespace rvscout
