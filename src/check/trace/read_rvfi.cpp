// Our own format, as records.
#include "base/text.hpp"
#include "check/checker/used_bits.hpp"
#include "check/trace/formats.hpp"

namespace rvscout {
namespace {

class RvfiTrace final : public TraceReader {
 public:
  explicit RvfiTrace(const Lines& lines) : TraceReader(lines.source()), reader_(lines), text_(lines.unread()) {
    traits_ = {.format = TraceFormat::rvfi, .fields = reader_.fields(), .xlen = reader_.xlen(), .has_cycles = true};
    traits_.has_signals = traits_.fields.empty() && mentions(text_, "\npc ");
    if (!traits_.fields.empty() && !traits_.fields.has_all({Field::pc_rdata, Field::rd_addr, Field::rd_wdata})) {
      lines.fail("the trace has no whole retirements, which take at least pc_rdata, rd_addr and rd_wdata");
    }
  }

  [[nodiscard]] bool has_bus_writes() const override { return mentions(text_, "\nw ") || mentions(text_, "\nw\t"); }

 private:
  bool read(Record& record) override {
    while (reader_.next(event_)) {
      if (event_.kind == RvfiEvent::Kind::retirement) {
        if (traits_.fields.empty())
          reader_.lines().fail("the trace has a retirement, but its first line names no fields");
        take_retirement(record);
        return true;
      }
      if (!traits_.has_signals && (event_.kind == RvfiEvent::Kind::pc || event_.kind == RvfiEvent::Kind::reg)) {
        reader_.lines().fail("the trace is made of signals, not of whole retirements");
      }
      if (listener_ && !listener_(event_)) return false;
    }
    if (!reader_.ended()) throw CutOff("{}:{}: the trace is cut off: it has no `end`", source(), event_.line);
    return false;
  }

  void take_retirement(Record& record) const {
    record.start(event_.retirement, traits_.fields);
    record.line = event_.line;
    record.text = reader_.lines().text();
    for (std::size_t i = 0; event_.has_unknown && i < kFieldCount; ++i) {
      const auto field = static_cast<Field>(i);
      const UnknownDigits& unknown = event_.unknown.at(i);
      if (unknown.bits == 0) continue;
      // In a result, a digit that is only partly unknown may owe that to a bit that is open.
      record.unknown_bits.add(field, unknown.bits & ~(field == Field::rd_wdata ? unknown.partly : 0));
      if (!record.unknown && (unknown.bits & used_bits(field, use_of(record))) != 0) record.unknown = field;
    }
  }

  [[nodiscard]] Use use_of(const Record& record) const {
    const Instruction instruction = widest_set(traits_.xlen).decode(record[Field::insn]);
    return {!record.trapped(),           !record.trapped(),
            instruction.rs1 != 0,        instruction.rs2 != 0,
            record[Field::rd_addr] != 0, instruction.op != nullptr && reads_memory(*instruction.op),
            record[Field::mem_rmask],    record[Field::mem_wmask]};
  }

  RvfiReader reader_;
  std::string_view text_;
  RvfiEvent event_{.line = 1};
};

}  // namespace

std::unique_ptr<TraceReader> try_rvfi(const Lines& start) {
  Lines lines = start;
  return lines.word() == "rvfi" ? std::make_unique<RvfiTrace>(start) : nullptr;
}

}  // namespace rvscout
