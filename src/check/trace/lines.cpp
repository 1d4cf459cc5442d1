#include "check/trace/lines.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace rvscout {

Lines::Lines(std::string_view text, std::string source) : source_(std::move(source)), unread_(text) {
  constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
  if (unread_.starts_with(kByteOrderMark)) unread_.remove_prefix(kByteOrderMark.size());
}

bool Lines::next() {
  while (!unread_.empty()) {
    const std::size_t length = unread_.find('\n');
    if (length == std::string_view::npos) [[unlikely]] {
      if (trimmed(unread_).empty()) break;
      if (number_ == 0 && mentions(trimmed(unread_), "\r"))
        throw InputError("{}: its lines must end in LF or CRLF, not CR", source_);
      throw CutOff("{}:{}: the trace is cut off in the middle of this line", source_, number_ + 1);
    }
    ++number_;
    at_ = unread_.data();
    end_ = at_ + length;
    unread_.remove_prefix(length + 1);
    while (end_ != at_ && is_blank(end_[-1])) --end_;
    skip_blanks();
    start_ = at_;
    if (at_ != end_) return true;
  }
  return false;
}

Number Lines::odd_hex(std::string_view what) {
  const char* first = at_;
  Number number;
  for (; digit(*at_) != kOther; ++at_) {
    const bool partly = *at_ == 'X' || *at_ == 'Z';
    const bool unknown = partly || *at_ == 'x' || *at_ == 'z';
    if (!unknown && digit(*at_) == kLetter) bad_number(first, what, "hexadecimal");
    if (number.value >> 60 != 0) bad_number(first, what, "hexadecimal");
    number.value = number.value << 4 | (unknown ? 0 : digit(*at_));
    number.unknown = {number.unknown.bits << 4 | (unknown ? 15 : 0), number.unknown.partly << 4 | (partly ? 15 : 0)};
  }
  if (at_ == first) bad_number(first, what, "hexadecimal");
  return number;
}

void Lines::bad_number(const char* first, std::string_view what, std::string_view base) {
  at_ = first;
  expected(fmt::format("{} (a {} number of up to 64 bits)", what, base));
}

void Lines::missing(std::string_view prefix) { expected(fmt::format("`{}`", prefix)); }

void Lines::fail(std::string_view cause) const { throw InputError("{}:{}: {}", source_, number_, cause); }

void Lines::expected(std::string_view what) {
  fail(fmt::format("expected {}, but found {}", what,
                   at_end() ? "the line's end" : fmt::format("`{}`", printable(word()))));
}

std::string printable(std::string_view text, std::size_t longest) {
  std::string shown(text.substr(0, longest));
  std::ranges::replace(shown, '\t', ' ');
  std::ranges::replace_if(
      shown, [](unsigned char letter) { return letter < ' ' || letter > '~'; }, '?');
  return text.size() > longest ? shown + "..." : shown;
}

}  // namespace rvscout
