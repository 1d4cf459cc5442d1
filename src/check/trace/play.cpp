#include "check/trace/play.hpp"

namespace rvscout {
namespace {

class Player {
 public:
  Player(TraceReader& reader, Judge& judge) : reader_(reader), traits_(reader.traits()), judge_(judge) {
    if (judge.profile().isa.xlen == 32) reader.narrow();
    reader.listen([this](const RvfiEvent& line) {
      play(line);
      return !judge_.done();
    });
  }
  Player(const Player&) = delete;
  Player& operator=(const Player&) = delete;
  ~Player() { reader_.listen({}); }

  Played run() {
    while (!judge_.done() && reader_.next(record_)) play(record_);
    if (!judge_.done() && !has_begun_ && !traits_.fields.empty()) {
      throw InputError("{}: the trace has no instructions of the program", reader_.source());
    }
    judge_.take(event::End{"the trace ends before the program does"});
    Played played{judge_.verdict(), boot_rom_};
    if (std::optional<Failure>& failure = played.verdict.failure) {
      failure->detail += fmt::format("\nThe trace was read up to {}:{}\n", reader_.source(), line_);
      if (!text_.empty()) failure->detail += fmt::format("  {}\n", printable(text_, 200));
    }
    return played;
  }

 private:
  void play(const Record& record) {
    line_ = record.line;
    text_ = record.text;
    if (!has_begun_ && is_in_boot_rom(record)) {
      ++boot_rom_;
      return judge_.take(event::Preset{static_cast<u8>(record[Field::rd_addr]), record[Field::rd_wdata]});
    }
    has_begun_ = true;
    retirement_.set(record.values, record.has);
    retirement_.is_expanded = record.expanded;
    if (!record.unknown_bits.fields.empty()) retirement_.unknown = &record.unknown_bits;
    // Other tools may give no bits for an instruction that traps.
    if (traits_.format != TraceFormat::rvfi && record.trapped() && record[Field::insn] == 0)
      retirement_.has.remove(Field::insn);
    judge_.take(retirement_);
    if (traits_.has_cycles) judge_.take(event::Clock{record.values.cycle});
  }

  [[nodiscard]] bool is_in_boot_rom(const Record& record) const {
    if (traits_.format == TraceFormat::rvfi || kBootRom.contains(judge_.profile().reset_address)) return false;
    return boot_rom_ == 0 ? starts_boot_rom(record) : kBootRom.contains(record.pc());
  }

  // A line of our own format that is not a whole retirement.
  void play(const RvfiEvent& line) {
    using Kind = RvfiEvent::Kind;
    line_ = line.line;
    text_ = {};
    const u64 cycle = line.cycle;
    switch (line.kind) {
      case Kind::retirement: break;
      case Kind::reset: judge_.take(event::Reset{cycle}); break;
      case Kind::pc:
        play_unless_unknown(event::Executed{line.retirement, line.retirement[Field::pc_rdata]}, line.has_unknown,
                            "pc_rdata", cycle);
        break;
      case Kind::reg:
        play_unless_unknown(event::RegisterWritten{line.reg.value, line.data.value},
                            (line.reg.unknown.bits | line.data.unknown.bits) != 0, "a register write", cycle);
        break;
      case Kind::intr: judge_.take(event::Interrupted{}); break;
      case Kind::write: {
        const u64 unknown =
            line.address.unknown.bits | line.mask.unknown.bits | (line.data.unknown.bits & byte_mask(line.mask.value));
        play_unless_unknown(
            event::BusWrite{cycle, line.address.value, line.data.value, static_cast<u8>(line.mask.value)}, unknown != 0,
            "a bus write", cycle);
        break;
      }
      case Kind::irq: judge_.take(event::LinesChanged{cycle, line.lines.value}); break;
      case Kind::protocol: judge_.take(event::Fault{cycle, Failure::Kind::protocol, printable(line.text, 200)}); break;
      case Kind::unknown: judge_.take(event::Unknown{cycle, printable(line.text)}); break;
      case Kind::end:
        if (line.why == RvfiEvent::Why::idle) judge_.take(event::Idle{cycle});
        break;
    }
    judge_.take(event::Clock{cycle});
  }

  template <class Event>
  void play_unless_unknown(const Event& event, bool is_unknown, std::string_view what, u64 cycle) {
    is_unknown ? judge_.take(event::Unknown{cycle, what}) : judge_.take(event);
  }

  TraceReader& reader_;
  const TraceTraits& traits_;
  Judge& judge_;
  Record record_;
  Retirement retirement_;
  bool has_begun_ = false;
  u64 boot_rom_ = 0;
  u64 line_ = 0;
  std::string_view text_;  // of that line, if it has an instruction
};

}  // namespace

Visibility visibility_of(const TraceReader& reader, bool sees_bus) {
  const TraceTraits& traits = reader.traits();
  // Without whole retirements, only the bus shows what was stored.
  return {.fields = traits.has_signals ? Visibility::kSignalFields : traits.fields,
          .bus_writes = sees_bus || traits.fields.empty() || reader.has_bus_writes(),
          .cycles = traits.has_cycles,
          .omits_traps = traits.omits_traps,
          .omits_silent = traits.omits_silent};
}

Played play_trace(TraceReader& reader, Judge& judge) { return Player(reader, judge).run(); }

}  // namespace rvscout
