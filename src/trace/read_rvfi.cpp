// Our own format, as records.
#include "base/text.hpp"
#include "check/store_matcher.hpp"
#include "trace/formats.hpp"

namespace rvscout {
namespace {

class RvfiTrace final : public TraceReader {
 public:
  explicit RvfiTrace(const Lines& lines) : TraceReader(lines.source()), reader_(lines), text_(lines.unread()) {
    traits_ = {.format = TraceFormat::rvfi, .fields = reader_.fields(), .xlen = reader_.xlen(), .has_cycles = true};
    if (!traits_.fields.has_all({Field::pc_rdata, Field::rd_addr, Field::rd_wdata})) {
      lines.fail("the trace has no whole retirements, which take at least pc_rdata, rd_addr and rd_wdata");
    }
  }

  [[nodiscard]] bool has_bus_writes() const override { return mentions(text_, "\nw ") || mentions(text_, "\nw\t"); }

 private:
  bool read(Record& record) override {
    while (reader_.next(event_)) {
      if (event_.kind == RvfiEvent::Kind::retirement) {
        take_retirement(record);
        return true;
      }
      if (event_.kind == RvfiEvent::Kind::pc || event_.kind == RvfiEvent::Kind::reg) {
        reader_.lines().fail("the trace is made of signals, not of whole retirements");
      }
      if (listener_) listener_(event_);
    }
    if (!reader_.ended()) throw CutOff("{}:{}: the trace is cut off: it has no `end`", source(), event_.line);
    return false;
  }

  void take_retirement(Record& record) const {
    record.start(event_.retirement, traits_.fields);
    record.line = event_.line;
    record.text = reader_.lines().text();
    for (std::size_t i = 0; event_.has_unknown && i < kFieldCount && !record.unknown; ++i) {
      const auto field = static_cast<Field>(i);
      if ((event_.unknown.at(i).bits & used_bits(record, field)) != 0) record.unknown = field;
    }
  }

  // Cores leave fields at X while they mean nothing.
  [[nodiscard]] u64 used_bits(const Record& record, Field field) const {
    const Instruction instruction = widest_set(traits_.xlen).decode(record[Field::insn]);
    const bool ran = !record.trapped();
    const bool loads = ran && instruction.op != nullptr && reads_memory(*instruction.op);
    const auto all_if = [](bool used) { return used ? ~u64{0} : 0; };
    switch (field) {
      case Field::insn:
      case Field::pc_wdata:
      case Field::mem_wmask: return all_if(ran);
      case Field::rs1_addr:
      case Field::rs1_rdata: return all_if(ran && instruction.rs1 != 0);
      case Field::rs2_addr:
      case Field::rs2_rdata: return all_if(ran && instruction.rs2 != 0);
      case Field::rd_wdata: return all_if(record[Field::rd_addr] != 0);
      case Field::mem_addr: return all_if(loads || (ran && record[Field::mem_wmask] != 0));
      case Field::mem_rmask: return all_if(loads);
      case Field::mem_rdata: return all_if(loads) & byte_mask(record[Field::mem_rmask]);
      case Field::mem_wdata: return all_if(ran) & byte_mask(record[Field::mem_wmask]);
      default: return all_if(true);
    }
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
