#include "base/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <numeric>
#include <utility>

namespace rvscout {
namespace {

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t replace = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = std::exchange(row[j], std::min({replace, row[j] + 1, row[j - 1] + 1}));
    }
  }
  return row.back();
}

}  // namespace

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return lower;
}

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view kSpace = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(kSpace), text.size()));
  return text.substr(0, text.find_last_not_of(kSpace) + 1);
}

bool matches_pattern(std::string_view pattern, const std::string& text) {
  std::size_t star = pattern.find('*');
  if (star == std::string_view::npos) return pattern == text;
  std::string_view rest = text;
  if (!rest.starts_with(pattern.substr(0, star))) return false;
  // Each piece between stars takes the first place that it fits.
  for (std::size_t end = star;; end += star) {
    rest.remove_prefix(end);
    pattern.remove_prefix(star + 1);
    star = pattern.find('*');
    if (star == std::string_view::npos) return rest.ends_with(pattern);
    end = rest.find(pattern.substr(0, star));
    if (end == std::string_view::npos) return false;
  }
}

std::string counted(u64 count, std::string_view noun) {
  const std::string digits =
      count < 1000 ? std::to_string(count) : fmt::format("{},{:03}", counted(count / 1000), count % 1000);
  return noun.empty() ? digits : fmt::format("{} {}{}", digits, noun, count == 1 ? "" : "s");
}

std::string shell_word(const std::string& word) {
  const auto is_plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || mentions("_./+=-", std::string(1, letter));
  };
  if (!word.empty() && std::ranges::all_of(word, is_plain)) return word;
  std::string quoted;
  for (const char letter : word) quoted += letter == '\'' ? R"('\'')" : std::string(1, letter);
  return fmt::format("'{}'", quoted);
}

std::vector<std::string_view> split(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> pieces;
  for (std::size_t at = text.find_first_not_of(separators); at != std::string_view::npos;) {
    const std::size_t end = text.find_first_of(separators, at);
    pieces.push_back(text.substr(at, end - at));
    at = text.find_first_not_of(separators, end);
  }
  return pieces;
}

std::optional<i64> parse_integer(std::string_view text) {
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  const bool hex = text.starts_with("0x") || text.starts_with("0X");
  if (hex) text.remove_prefix(2);
  u64 value = 0;
  const auto result = std::from_chars(text.data(), text.data() + text.size(), value, hex ? 16 : 10);
  if (result.ec != std::errc() || result.ptr != text.data() + text.size()) return std::nullopt;
  return static_cast<i64>(negative ? -value : value);
}

std::string suggestion(std::string_view word, const std::vector<std::string>& known) {
  constexpr std::size_t kLongest = 200;
  const std::string lower = lower_case(word.substr(0, kLongest));
  std::size_t best = lower.size() / 3 + 2;
  std::string text;
  for (const std::string& candidate : known) {
    const std::size_t distance = edit_distance(lower, lower_case(candidate));
    if (distance >= best) continue;
    best = distance;
    text = fmt::format(". Did you mean `{}`?", candidate);
  }
  return text;
}

}  // namespace rvscout
