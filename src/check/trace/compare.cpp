#include "check/trace/compare.hpp"

#include "base/text.hpp"
#include "check/trace/cursor.hpp"
#include "check/trace/idle_tail.hpp"

namespace rvscout {
namespace {

using Verdict = Comparison::Verdict;

// Records that one trace may have before the other's first.
constexpr u64 kLongestStartUp = 32;
constexpr u64 kContext = 5;

struct Side {
  std::string_view letter;
  Cursor cursor;
  u64 boot_rom = 0;
  u64 start_up = 0;
  u64 traps = 0;
};

class TraceComparer {
 public:
  TraceComparer(TraceReader& first, TraceReader& second, bool prefix)
      : only_writes_(first.traits().omits_silent || second.traits().omits_silent),
        other_writes_(first.traits().has_other_writes && second.traits().has_other_writes),
        prefix_(prefix),
        a_{"A", {first, only_writes_}},
        b_{"B", {second, only_writes_}},
        set_(widest_set(std::max(first.traits().xlen, second.traits().xlen))) {}

  Comparison run() {
    for (Side* side : {&a_, &b_}) require_records(side->cursor);
    align();
    std::optional<Difference> found;
    while (!found && skip_traps()) found = step();
    const Verdict verdict = found ? differ(*found) : judge_ends();
    return {verdict, agreed_, describe(a_) + describe(b_) + outcome_};
  }

 private:
  static void require_records(Cursor& cursor) {
    if (cursor.ahead() != nullptr || cursor.hidden() != 0) return;
    if (!cursor.cut_off().empty()) throw CutOff("{}", cursor.cut_off());
    throw InputError("{}: the trace has no instructions", cursor.source());
  }

  [[nodiscard]] bool in_step() {
    return a_.cursor.ahead() == nullptr || b_.cursor.ahead() == nullptr ||
           a_.cursor.ahead()->pc() == b_.cursor.ahead()->pc();
  }

  void align() {
    if (in_step()) return;
    for (Side* side : {&a_, &b_}) {
      Cursor& cursor = side->cursor;
      if (!starts_boot_rom(*cursor.ahead())) continue;
      for (; cursor.ahead() != nullptr && kBootRom.contains(cursor.ahead()->pc()); cursor.advance()) ++side->boot_rom;
    }
    for (u64 distance = 1; distance <= kLongestStartUp && !in_step(); ++distance) {
      if (!skip_start_up(a_, b_, distance)) skip_start_up(b_, a_, distance);
    }
  }

  static bool skip_start_up(Side& side, Side& other, u64 distance) {
    const Record* record = side.cursor.ahead(distance);
    if (record == nullptr || record->pc() != other.cursor.ahead()->pc()) return false;
    for (; side.start_up < distance; ++side.start_up) side.cursor.advance();
    return true;
  }

  // Whether both sides then have a record.
  bool skip_traps() {
    for (;;) {
      const Record* a = a_.cursor.ahead();
      const Record* b = b_.cursor.ahead();
      if (a != nullptr && b != nullptr && a->pc() == b->pc()) return true;
      if (!skip_trap(a_, b_) && !skip_trap(b_, a_)) return a != nullptr && b != nullptr;
    }
  }

  bool skip_trap(Side& side, const Side& other) {
    if (!other.cursor.traits().omits_traps || side.cursor.ahead() == nullptr) return false;
    const Record& record = *side.cursor.ahead();
    const Record* with_mode = record.has.has(Field::mode) ? &record : other.cursor.behind(1);
    const bool knows_mode = with_mode != nullptr && with_mode->has.has(Field::mode) &&
                            (with_mode == &record || (*with_mode)[Field::insn] != kMretBits);
    if (!side.cursor.at_trap(knows_mode ? std::optional((*with_mode)[Field::mode]) : std::nullopt)) return false;
    side.cursor.advance();
    ++side.traps;
    return true;
  }

  std::optional<Difference> step() {
    const Record& a = *a_.cursor.ahead();
    const Record& b = *b_.cursor.ahead();
    if (const std::optional<Field> field = a.unknown ? a.unknown : b.unknown) {
      const auto show = [&](const Record& record) { return record.unknown == field ? "holds X or Z" : "is known"; };
      return Difference{std::string(kFieldNames.at(index_of(*field))), show(a), show(b)};
    }
    if (auto found = difference(a, b, set_)) return found;
    if (other_writes_ && a.other_writes != b.other_writes) {
      return Difference{"write to a floating-point or second register", printable(a.text, 200), printable(b.text, 200)};
    }
    a_.cursor.advance();
    b_.cursor.advance();
    ++agreed_;
    return std::nullopt;
  }

  Verdict differ(const Difference& found) {
    outcome_ =
        fmt::format("Different after {} that agree, in the {}:\n  A  {}\n  B  {}\n{}{}",
                    counted(agreed_, "instruction"), found.what, found.first, found.second, context(a_), context(b_));
    return Verdict::different;
  }

  // At least one side has no more records.
  Verdict judge_ends() {
    Side& shorter = a_.cursor.ahead() == nullptr ? a_ : b_;
    Side& longer = &shorter == &a_ ? b_ : a_;
    const bool goes_on = longer.cursor.ahead() != nullptr;
    const std::string agree = fmt::format("{} agree{}", counted(agreed_, "instruction"), agreed_ == 1 ? "s" : "");
    for (const Side* side : {&shorter, &longer}) {
      if (side == &longer && goes_on) break;
      if (!side->cursor.broken().empty())
        return end(Verdict::different, "Not a pass: {}\n{}", side->cursor.broken(), context(*side));
      if (!side->cursor.cut_off().empty() && !prefix_) {
        return end(Verdict::incomplete, "{}. Before that, {}. With --prefix, that is enough.\n", side->cursor.cut_off(),
                   agree);
      }
    }
    if (goes_on) {
      const std::string around = context(shorter) + context(longer);
      const std::string excuse = excuse_for_going_on(shorter, longer);
      if (excuse.empty()) {
        return end(Verdict::different,
                   "Different: {}, but then {} ends and {} goes on. If {} was cut off on purpose, use --prefix.\n{}",
                   agree, shorter.letter, longer.letter, shorter.letter, around);
      }
      if (!longer.cursor.broken().empty() && !prefix_)
        return end(Verdict::different, "Not a pass: {}\n", longer.cursor.broken());
      outcome_ = fmt::format("{} goes on after {}'s end, {}.\n", longer.letter, shorter.letter, excuse);
    }
    if (agreed_ <= a_.start_up + b_.start_up || !a_.cursor.wrote() || !b_.cursor.wrote()) {
      return end(
          Verdict::incomplete, "There is too little to compare: {}, {}.\n", agree,
          agreed_ <= a_.start_up + b_.start_up ? "which is no more than were skipped" : "and none writes a register");
    }
    for (const Side* side : {&a_, &b_}) {
      if (!side->cursor.cut_off().empty()) outcome_ += side->cursor.cut_off() + ".\n";
    }
    return end(Verdict::equal, "Equal: {} on {}.\n", agree, compared());
  }

  template <class... Args>
  Verdict end(Verdict verdict, fmt::format_string<Args...> text, Args&&... args) {
    outcome_ += fmt::format(text, std::forward<Args>(args)...);
    return verdict;
  }

  // Empty if there is none. It may read the longer trace to its end.
  std::string excuse_for_going_on(Side& shorter, Side& longer) {
    if (prefix_) return "which --prefix allows";
    const TraceFormat format = shorter.cursor.traits().format;
    const bool stops_at_ecall = format == TraceFormat::csv || format == TraceFormat::rvfi;
    if (stops_at_ecall && shorter.cursor.ends_with_ecall()) return "which is an ecall";
    if (shorter.start_up != 0 && longer.cursor.ahead(shorter.start_up - 1) != nullptr &&
        longer.cursor.ahead(shorter.start_up) == nullptr) {
      return fmt::format("by the {} that it lacks at the start: both were trimmed to one length",
                         counted(shorter.start_up, "instruction"));
    }
    const u64 before = longer.cursor.passed();
    if (!skip_idle_tail(longer.cursor, set_)) return "";
    return fmt::format("with {} of an idle loop", counted(longer.cursor.passed() - before, "instruction"));
  }

  [[nodiscard]] std::string compared() const {
    constexpr std::array<std::pair<Field, std::string_view>, 9> kNames{{{Field::pc_rdata, "pc"},
                                                                        {Field::insn, "instruction"},
                                                                        {Field::mode, "mode"},
                                                                        {Field::trap, "trap"},
                                                                        {Field::rd_wdata, "register write"},
                                                                        {Field::rs1_rdata, "operands"},
                                                                        {Field::mem_addr, "memory address"},
                                                                        {Field::mem_wdata, "stored data"},
                                                                        {Field::mem_rdata, "loaded data"}}};
    std::string names;
    for (const auto& [field, name] : kNames) {
      if (a_.cursor.seen().has(field) && b_.cursor.seen().has(field)) (names += names.empty() ? "" : ", ") += name;
    }
    return names;
  }

  [[nodiscard]] static std::string describe(const Side& side) {
    const TraceTraits& traits = side.cursor.traits();
    std::string text = fmt::format("{}: {} ({})\n", side.letter, side.cursor.source(), traits.name());
    const auto skipped = [&](u64 count, std::string_view noun, std::string_view which) {
      if (count != 0) text += fmt::format("   skipped {} {}\n", counted(count, noun), which);
    };
    skipped(traits.preamble, "line", "before the trace");
    skipped(side.boot_rom, "instruction", "of Spike's boot ROM");
    skipped(side.start_up, "instruction", "of start-up, before the other trace's first");
    skipped(side.traps, "instruction", "that trapped, which the other format leaves out");
    skipped(side.cursor.hidden(), "instruction", "with no register write, which a CSV leaves out");
    return text;
  }

  [[nodiscard]] static std::string context(const Side& side) {
    std::string text = fmt::format("\n{}: {}\n", side.letter, side.cursor.source());
    const auto show = [&](const Record* record, char mark) {
      if (record != nullptr) text += fmt::format("{} {:>7}  {}\n", mark, record->line, printable(record->text, 200));
    };
    for (u64 distance = kContext; distance != 0; --distance) show(side.cursor.behind(distance), ' ');
    show(side.cursor.current(), '>');
    return side.cursor.current() != nullptr ? text : text + "> the end\n";
  }

  bool only_writes_;
  bool other_writes_;
  bool prefix_;
  Side a_;
  Side b_;
  const InstructionSet& set_;
  u64 agreed_ = 0;
  std::string outcome_;
};

}  // namespace

Comparison compare_traces(TraceReader& first, TraceReader& second, bool prefix) {
  for (const TraceReader* reader : {&first, &second}) {
    if (reader->traits().fields.empty()) {
      throw InputError("{}: the trace has no whole retirements, so it can be checked but not compared",
                       reader->source());
    }
  }
  if (first.traits().xlen == 32 || second.traits().xlen == 32) {
    first.narrow();
    second.narrow();
  }
  return TraceComparer(first, second, prefix).run();
}

}  // namespace rvscout
