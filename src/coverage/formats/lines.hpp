// Lines, words and numbers of a report, without copying.
#pragma once

#include <algorithm>
#include <charconv>
#include <optional>
#include <string>
#include <string_view>

#include "base/bits.hpp"
#include "base/error.hpp"
#include "coverage/model/tally.hpp"

namespace rvscout {

inline bool is_blank(char letter) { return letter == ' ' || letter == '\t' || letter == '\r'; }
inline bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

inline std::string_view unindented(std::string_view text) {
  constexpr std::string_view kSpaces = "        ";  // reports are mostly padding
  while (text.starts_with(kSpaces)) text.remove_prefix(kSpaces.size());
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  return text;
}

// Whether the text had the prefix.
inline bool take_prefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

// Empty when there are no more.
inline std::string_view take_word(std::string_view& text) {
  text = unindented(text);
  std::size_t length = 0;
  while (length < text.size() && !is_blank(text[length])) ++length;
  const std::string_view word(text.data(), length);
  text.remove_prefix(length);
  return word;
}

// What precedes the separator, or else everything. The separator is dropped.
inline std::string_view take_until(std::string_view& text, char separator) {
  const std::string_view part = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(part.size() + 1, text.size()));
  return part;
}

inline std::string_view base_name(std::string_view path) { return path.substr(path.find_last_of("/\\") + 1); }

// A number that fills the text.
template <class Number = u64>
std::optional<Number> number_in(std::string_view text) {
  Number value{};
  const auto result = std::from_chars(text.data(), text.data() + text.size(), value);
  if (result.ec != std::errc() || result.ptr != text.data() + text.size()) return std::nullopt;
  return value;
}

template <class Number = u64>
std::optional<Number> take_number(std::string_view& text) {
  return number_in<Number>(take_word(text));
}

// As in 82.18 or 82.18%.
inline std::optional<double> percent_in(std::string_view text) {
  if (text.ends_with('%')) text.remove_suffix(1);
  const auto value = !text.empty() && is_digit(text[0]) ? number_in<double>(text) : std::nullopt;
  return value && *value <= 100 ? value : std::nullopt;
}

// As in 3/4 or (3/4). IMC may add a third number, of points that it leaves out.
inline std::optional<Ratio> ratio_in(std::string_view text) {
  if (take_prefix(text, "(")) {
    if (!text.ends_with(')')) return std::nullopt;
    text.remove_suffix(1);
  }
  const auto covered = number_in(take_until(text, '/'));
  const auto total = number_in(take_until(text, '/'));
  return covered && total ? std::optional(Ratio{*covered, *total}) : std::nullopt;
}

// A bin that falls short of its goal is not covered.
inline u64 bin_count(u64 hits, u64 at_least) { return hits >= at_least ? hits : 0; }

class ReportLines {
 public:
  // Both must outlive it.
  ReportLines(std::string_view text, const std::string& source) : rest_(text), source_(source) {}

  // Without the white space at its end.
  bool next(std::string_view& line) {
    if (rest_.empty()) return false;
    last_ = rest_;
    line = take_until(rest_, '\n');
    while (!line.empty() && is_blank(line.back())) line.remove_suffix(1);
    ++number_;
    return true;
  }

  // Gives back the last line.
  void unread() {
    rest_ = last_;
    --number_;
  }

  [[nodiscard]] std::string_view rest() const { return rest_; }
  [[nodiscard]] bool at_end() const { return rest_.find_first_not_of(" \t\r\n") == std::string_view::npos; }

  // For the last line that was read.
  [[noreturn]] void expected(std::string_view what) const {
    throw InputError("{}:{}: expected {}{}", source_, number_, what, at_end() ? ". The file seems cut off" : "");
  }

 private:
  std::string_view rest_;
  std::string_view last_;
  const std::string& source_;
  u64 number_ = 0;
};

}  // namespace rvscout
