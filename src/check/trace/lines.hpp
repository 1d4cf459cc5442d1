// Reading a trace's text: its lines, and the words and numbers on each.
#pragma once

#include <array>
#include <cstring>
#include <string>
#include <string_view>

#include "base/bits.hpp"
#include "base/error.hpp"

namespace rvscout {

// The trace is right as far as it goes, but its writer did not finish it.
class CutOff : public InputError {
 public:
  using InputError::InputError;
};

// The bits of a value that a simulator printed as x or z. The value itself has zeros there.
struct UnknownDigits {
  u64 bits = 0;    // all four bits of every such digit
  u64 partly = 0;  // those of `bits` whose digit was X or Z, which says that only some of its four are unknown
  bool operator==(const UnknownDigits&) const = default;
};

struct Number {
  u64 value = 0;
  UnknownDigits unknown{};
  bool operator==(const Number&) const = default;
};

// A cursor that moves through one line at a time. Whatever is wrong gives an InputError with the
// source and the line's number. Each method that reads skips the blanks before what it reads.
class Lines {
 public:
  // The text must outlive the cursor. `source` is what messages call it.
  Lines(std::string_view text, std::string source);

  // Moves to the next line that is not blank. Throws if that line has no newline, as it is cut off.
  bool next();
  // What follows this line.
  [[nodiscard]] std::string_view unread() const { return unread_; }
  // Goes on in another text, which continues this one.
  void go_on_in(std::string_view text) { unread_ = text; }

  [[nodiscard]] const std::string& source() const { return source_; }
  [[nodiscard]] u64 number() const { return number_; }
  // The whole line, without the blanks around it.
  [[nodiscard]] std::string_view text() const { return {start_, end_}; }

  bool at_end() {
    skip_blanks();
    return at_ == end_;
  }
  std::string_view rest() {
    skip_blanks();
    return {at_, end_};
  }
  // The very next character, which is a blank at the line's end.
  [[nodiscard]] char peek() const { return *at_; }
  // The cursor's place in text().
  [[nodiscard]] const char* place() const { return at_; }
  void move_to(const char* place) { at_ = place; }

  // Moves past `prefix`, if it comes next.
  [[gnu::always_inline]] bool take(std::string_view prefix) {
    if (rest().size() < prefix.size() || std::memcmp(at_, prefix.data(), prefix.size()) != 0) return false;
    at_ += prefix.size();
    return true;
  }
  [[gnu::always_inline]] void need(std::string_view prefix) {
    if (!take(prefix)) missing(prefix);
  }
  // Up to the next blank. Empty at the line's end.
  std::string_view word() {
    skip_blanks();
    const char* first = at_;
    while (!is_blank(*at_)) ++at_;
    return {first, at_};
  }

  // Numbers end at a blank or a punctuation mark. `what` names them in messages.
  u64 decimal(std::string_view what) {
    skip_blanks();
    const char* at = at_;
    u64 value = 0;
    for (; digit(*at) < 10; ++at) value = value * 10 + digit(*at);
    if (at == at_ || at - at_ > 19 || digit(*at) != kOther) [[unlikely]]
      bad_number(at_, what, "decimal");
    at_ = at;
    return value;
  }
  // With no prefix, and of any width.
  Number hex(std::string_view what) {
    skip_blanks();
    const char* first = at_;
    const char* at = first;
    u64 value = 0;
    for (; digit(*at) < 16; ++at) value = value << 4 | digit(*at);
    if (at == first || at - first > 16 || digit(*at) != kOther) [[unlikely]]
      return odd_hex(what);
    at_ = at;
    return {value};
  }
  // A hexadecimal number in which no digit may be unknown.
  u64 known_hex(std::string_view what) {
    const Number number = hex(what);
    if (number.unknown.bits != 0) fail(std::string(what) + " has unknown digits");
    return number.value;
  }

  [[noreturn]] void fail(std::string_view cause) const;
  // Says what is at the cursor instead.
  [[noreturn]] void expected(std::string_view what);

 private:
  static constexpr u8 kLetter = 16;
  static constexpr u8 kOther = 17;
  static constexpr std::array<u8, 256> kDigits = [] {
    std::array<u8, 256> digits{};
    digits.fill(kOther);
    for (u8 i = 0; i < 10; ++i) digits['0' + i] = i;
    for (u8 i = 0; i < 26; ++i) digits['a' + i] = digits['A' + i] = i < 6 ? 10 + i : kLetter;
    return digits;
  }();
  static u8 digit(char letter) { return kDigits[static_cast<u8>(letter)]; }
  static bool is_blank(char letter) {
    constexpr u64 kBlanks = bit(' ') | bit('\t') | bit('\r') | bit('\n');
    return static_cast<u8>(letter) <= ' ' && has_bit(kBlanks, letter);
  }

  void skip_blanks() {
    const char* at = at_;
    while (is_blank(*at) && at != end_) ++at;
    at_ = at;
  }
  [[gnu::noinline]] Number odd_hex(std::string_view what);
  [[noreturn]] void missing(std::string_view prefix);
  [[noreturn]] void bad_number(const char* first, std::string_view what, std::string_view base);

  std::string source_;
  std::string_view unread_;
  u64 number_ = 0;
  // A blank always lies at `end_`, so a scan of anything else stops there by itself.
  const char* start_ = "\n";
  const char* at_ = start_;
  const char* end_ = start_;
};

// The start of a piece of a trace, made safe to print.
std::string printable(std::string_view text, std::size_t longest = 40);

}  // namespace rvscout
