#include "check/trace/writer.hpp"

#include <cerrno>

#include "arch/isa/assembly.hpp"
#include "check/checker/store_matcher.hpp"
#include "check/trace/line_builder.hpp"

namespace rvscout {

TraceWriter::TraceWriter(const std::filesystem::path& path, TraceFormat format, unsigned xlen)
    : path_(path), file_(path, std::ios::binary), format_(format), xlen_(xlen) {
  if (!file_) throw InputError("{}: cannot write: {}", path.string(), std::strerror(errno));
  if (format == TraceFormat::csv) buffer_ = "pc,instr,gpr,csr,binary,mode,instr_str,operand,pad\n";
  if (format != TraceFormat::rvfi) return;
  record_step({}, record_);
  rvfi_.emplace(buffer_, record_.has, xlen);
  rvfi_->write(RvfiEvent{.kind = RvfiEvent::Kind::reset});
}

void TraceWriter::write(const Step& step) {
  // The system takes whole, aligned chunks the fastest.
  constexpr std::size_t kChunk = 1 << 18;
  ++count_;
  switch (format_) {
    case TraceFormat::rvfi: write_rvfi(step); break;
    case TraceFormat::spike: write_spike(step); break;
    default: write_csv(step);
  }
  if (buffer_.size() >= kChunk) flush(kChunk);
}

// Each instruction takes a cycle, on a bus as wide as XLEN.
void TraceWriter::write_rvfi(const Step& step) {
  if (!rvfi_) return;
  for (const MemoryAccess& access : step.accesses) {
    if (access.writes()) write_bus(access, *rvfi_);
  }
  record_step(step, record_);
  record_.values.cycle = count_;
  rvfi_->write(record_.values);
}

void TraceWriter::write_bus(const MemoryAccess& access, RvfiWriter& writer) {
  const u64 width = xlen_ / 8;
  const u64 offset = access.physical % width;
  u128 data = u128{access.data & byte_mask(access.done)} << 8 * offset;
  event_.kind = RvfiEvent::Kind::write;
  event_.cycle = count_;
  event_.address.value = access.physical - offset;
  for (u64 mask = u64{access.done} << offset; mask != 0; mask >>= width, data >>= xlen_) {
    event_.data.value = data & low_mask(xlen_);
    event_.mask.value = mask & low_mask(width);
    if (event_.mask.value != 0) writer.write(event_);
    event_.address.value = (event_.address.value + width) & low_mask(xlen_);
  }
}

void TraceWriter::write_spike(const Step& step) {
  if (step.trap) return;
  const unsigned digits = xlen_ / 4;
  LineBuilder::Space space;
  LineBuilder line(space);
  line.put("core   0: ").hex(index_of(step.mode), 1).put(" 0x").hex(step.pc, digits);
  line.put(" (0x").hex(step.bits, 2 * instruction_size(step.bits)).put(")");
  for (const RegisterWrite& write : step.writes) {
    line.put(" x").decimal(write.index).put(write.index < 10 ? "  0x" : " 0x").hex(write.value, digits);
  }
  for (const MemoryAccess& access : step.accesses) {
    if (access.done != 0) line.put(" mem 0x").hex(access.address, digits);
    if (access.writes()) line.put(" 0x").hex(access.data, 2 * access.size);
  }
  buffer_ += line.put("\n").text();
}

void TraceWriter::write_csv(const Step& step) {
  const Op* op = step.instruction.op;
  // The names of custom instructions are the user's, and need not suit a cell.
  const std::string_view name = op == nullptr ? "" : op->cls == Class::custom ? "custom" : std::string_view(op->name);
  LineBuilder::Space space;
  LineBuilder line(space);
  line.hex(step.pc, xlen_ / 4).put(",").put(name).put(",");
  if (!step.writes.empty()) line.put(register_name(step.rd().index)).put(":").hex(step.rd().value, xlen_ / 4);
  line.put(",,");
  if (step.fetched) line.hex(step.bits, 8);
  buffer_ += line.put(",").hex(index_of(step.mode), 1).put(",").put(name).put(",,\n").text();
}

void TraceWriter::finish(const LoneRun& run) {
  using Why = RvfiEvent::Why;
  const Why why = run.exit_code ? Why::tohost : run.stuck ? Why::idle : Why::limit;
  if (rvfi_) rvfi_->write(RvfiEvent{.kind = RvfiEvent::Kind::end, .cycle = count_, .why = why});
  flush(buffer_.size());
}

void TraceWriter::flush(std::size_t size) {
  file_.write(buffer_.data(), static_cast<std::streamsize>(size)).flush();
  if (!file_) throw ToolError("{}: cannot write: {}", path_.string(), std::strerror(errno));
  buffer_.erase(0, size);
}

}  // namespace rvscout
