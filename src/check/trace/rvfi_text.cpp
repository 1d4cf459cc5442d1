#include "check/trace/rvfi_text.hpp"

#include <algorithm>
#include <utility>

#include "arch/isa/csr.hpp"
#include "base/text.hpp"
#include "check/trace/line_builder.hpp"

namespace rvscout {
namespace {

using Kind = RvfiEvent::Kind;

// Fields that mostly have one or two digits.
constexpr FieldSet kNarrow{Field::trap,     Field::intr,      Field::mode,      Field::rs1_addr,
                           Field::rs2_addr, Field::rd_addr,   Field::mem_rmask, Field::mem_wmask,
                           Field::mem_addr, Field::mem_rdata, Field::mem_wdata};

// The enumerator that the next word names.
template <class Enum, std::size_t N>
Enum read_name(Lines& lines, const std::array<std::string_view, N>& names, std::string_view what) {
  const std::string_view word = lines.word();
  const auto found = std::ranges::find(names, word);
  if (found != names.end()) return static_cast<Enum>(found - names.begin());
  if (word.empty()) lines.expected(what);
  lines.fail(fmt::format("`{}` is not {}{}", printable(word), what, suggestion(word, {names.begin(), names.end()})));
}

void put_number(LineBuilder& line, const Number& number) {
  line.put(" ");
  if (number.unknown.bits == 0) {
    line.hex(number.value);
    return;
  }
  for (unsigned digit = (std::bit_width(number.value | number.unknown.bits | 1) + 3) / 4; digit-- != 0;) {
    if (has_bit(number.unknown.bits, 4 * digit)) {
      line.put(has_bit(number.unknown.partly, 4 * digit) ? "X" : "x");
    } else {
      line.hex(number.value >> 4 * digit, 1);
    }
  }
}

}  // namespace

RvfiReader::RvfiReader(std::string_view text, std::string source) : lines_(text, std::move(source)) {
  if (!next_line()) throw InputError("{}: the trace is empty", lines_.source());
  read_heading();
}

RvfiReader::RvfiReader(Lines lines) : lines_(std::move(lines)) { read_heading(); }

void RvfiReader::read_heading() {
  if (lines_.word() != "rvfi") lines_.fail("a trace in rvscout's format starts with `rvfi 1`");
  version_ = lines_.decimal("the version");
  if (version_ != 1 && version_ != 2)
    lines_.fail(fmt::format("the format's version is {}, but only 1 and 2 are known", version_));
  while (!lines_.at_end()) read_setting();
}

void RvfiReader::read_setting() {
  if (lines_.take("xlen=")) {
    const u64 xlen = lines_.decimal("XLEN");
    if (xlen != 32 && xlen != 64) lines_.fail(fmt::format("xlen is {}, but must be 32 or 64", xlen));
    xlen_ = xlen;
    return;
  }
  const auto field = read_name<Field>(lines_, kFieldNames, "a field of RVFI");
  if (fields_.has(field)) lines_.fail(fmt::format("`{}` is named twice", kFieldNames.at(index_of(field))));
  fields_.add(field);
  columns_.push_back(field);
}

bool RvfiReader::next_line() {
  while (lines_.next()) {
    if (lines_.peek() != '#') return true;
  }
  return false;
}

[[gnu::flatten]] void RvfiReader::read_retirement(RvfiEvent& event) {
  // Clearing the values field by field is faster than the one instruction that compilers choose.
#pragma GCC unroll 32
  for (u64& value : event.retirement.values) value = 0;
  event.retirement.cycle = event.cycle;
  event.retirement.fetch_waits = lines_.decimal("the count of fetch waits");
  if (std::exchange(event.has_unknown, false)) event.unknown = {};
  const auto read = [&](Field field) {
    const Number number = lines_.hex(kFieldNames[index_of(field)]);
    event.retirement[field] = number.value;
    if (number.unknown.bits == 0) return;
    event.unknown[index_of(field)] = number.unknown;
    event.has_unknown = true;
  };
  if (event.kind == Kind::pc) return read(Field::pc_rdata);
    // Unrolled, each column has branches of its own, and the processor learns how long its numbers are.
#pragma GCC unroll 32
  for (std::size_t i = 0; i < kFieldCount; ++i) {
    if (i < columns_.size()) read(columns_[i]);
  }
}

bool RvfiReader::next(RvfiEvent& event) {
  if (!next_line()) return false;
  if (ended_) lines_.fail("the trace goes on after `end`");
  event.line = lines_.number();
  event.kind = lines_.take("r ") ? Kind::retirement : read_name<Kind>(lines_, RvfiEvent::kKindNames, "a record");
  event.cycle = lines_.decimal("the cycle");
  switch (event.kind) {
    case Kind::retirement:
    case Kind::pc: read_retirement(event); break;
    case Kind::reset:
    case Kind::intr: break;
    case Kind::reg:
      event.reg = lines_.hex("the register's number");
      event.data = lines_.hex("the register's value");
      break;
    case Kind::write:
      event.address = lines_.hex("the address");
      event.data = lines_.hex("the data");
      event.mask = lines_.hex("the mask");
      break;
    case Kind::irq:
      event.lines = lines_.hex("the interrupt lines");
      if (version_ == 1) event.lines.value = lines_from_version1(event.lines.value);
      break;
    case Kind::protocol:
    case Kind::unknown: event.text = lines_.rest(); return true;
    case Kind::end:
      event.why = read_name<RvfiEvent::Why>(lines_, RvfiEvent::kWhyNames, "`tohost`, `idle` or `limit`");
      ended_ = true;
      break;
  }
  if (!lines_.at_end()) lines_.expected("the line's end");
  return true;
}

RvfiWriter::RvfiWriter(std::string& out, FieldSet fields, unsigned xlen) : out_(out), fields_(fields) {
  out_ += fmt::format("rvfi 1 xlen={}", xlen);
  for (std::size_t i = 0; i < kFieldCount; ++i) {
    if (fields.has(static_cast<Field>(i))) (out_ += ' ') += kFieldNames.at(i);
  }
  out_ += '\n';
}

[[gnu::flatten]] void RvfiWriter::write(const Rvfi& retirement) {
  LineBuilder::Space space;
  LineBuilder line(space);
  line.put("r ").decimal(retirement.cycle).put(" ").decimal(retirement.fetch_waits);
#pragma GCC unroll 32
  for (std::size_t i = 0; i < kFieldCount; ++i) {
    const auto field = static_cast<Field>(i);
    if (!fields_.has(field)) continue;
    const u64 value = retirement[field];
    kNarrow.has(field) && value < 256 ? line.put(" ").hex_byte(value) : line.put(" ").hex(value);
  }
  out_ += line.put("\n").text();
}

void RvfiWriter::write(const RvfiEvent& event) {
  LineBuilder::Space space;
  LineBuilder line(space);
  line.put(RvfiEvent::kKindNames.at(index_of(event.kind))).put(" ").decimal(event.cycle);
  const auto put_field = [&](Field field) {
    put_number(line, {event.retirement[field], event.unknown.at(index_of(field))});
  };
  if (event.kind == Kind::retirement || event.kind == Kind::pc) line.put(" ").decimal(event.retirement.fetch_waits);
  switch (event.kind) {
    case Kind::retirement:
      for (std::size_t i = 0; i < kFieldCount; ++i) {
        if (fields_.has(static_cast<Field>(i))) put_field(static_cast<Field>(i));
      }
      break;
    case Kind::pc: put_field(Field::pc_rdata); break;
    case Kind::reset:
    case Kind::intr: break;
    case Kind::reg:
      for (const Number& number : {event.reg, event.data}) put_number(line, number);
      break;
    case Kind::write:
      for (const Number& number : {event.address, event.data, event.mask}) put_number(line, number);
      break;
    case Kind::irq: put_number(line, {lines_to_version1(event.lines.value)}); break;
    case Kind::protocol:
    case Kind::unknown: out_ += fmt::format("{} {}\n", line.text(), event.text); return;
    case Kind::end: line.put(" ").put(RvfiEvent::kWhyNames.at(index_of(event.why))); break;
  }
  out_ += line.put("\n").text();
}

}  // namespace rvscout
