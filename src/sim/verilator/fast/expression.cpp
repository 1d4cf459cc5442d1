#include "sim/verilator/fast/expression.hpp"

#include <fmt/core.h>

#include <bit>
#include <charconv>

namespace rvscout::fast {
namespace {

// Whether the bracket that opens the text closes it.
bool enclosed(std::string_view text) {
  if (!text.starts_with('(')) return false;
  int depth = 0;
  std::size_t at = 0;
  do {
    depth += text[at] == '(' ? 1 : text[at] == ')' ? -1 : 0;
  } while (++at < text.size() && depth != 0);
  return at == text.size();
}

std::string_view unbracketed(std::string_view text) {
  while (enclosed(text)) text = text.substr(1, text.size() - 2);
  return text;
}

// The operand of a cast that keeps `bits`, if that is the whole expression.
std::optional<std::string_view> cast_operand(std::string_view text, u64 bits) {
  constexpr std::size_t kCast = 7;
  const bool keeps = text.starts_with("(QData)") || (text.starts_with("(IData)") && bits >> 32 == 0);
  return keeps && enclosed(text.substr(kCast)) ? std::optional(text.substr(kCast)) : std::nullopt;
}

}  // namespace

std::vector<std::string_view> split_outside_brackets(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  int depth = 0;
  std::size_t start = 0;
  for (std::size_t at = 0; at <= text.size(); ++at) {
    const char letter = at < text.size() ? text[at] : separator;
    depth += letter == '(' || letter == '[' ? 1 : letter == ')' || letter == ']' ? -1 : 0;
    if (letter != separator || depth != 0) continue;
    while (start < at && text[start] == ' ') ++start;
    if (start < at) pieces.push_back(text.substr(start, at - start));
    start = at + 1;
  }
  return pieces;
}

std::vector<std::string_view> outermost(std::string_view expression) {
  return split_outside_brackets(unbracketed(expression), ' ');
}

std::string_view bare(std::string_view expression) {
  expression = unbracketed(expression);
  const auto operand = cast_operand(expression, 0);
  return operand ? bare(*operand) : expression;
}

std::optional<u64> constant(std::string_view expression) {
  const bool hexadecimal = expression.starts_with("0x");
  expression.remove_prefix(hexadecimal ? 2 : 0);
  u64 value = 0;
  const auto [end, error] = std::from_chars(expression.begin(), expression.end(), value, hexadecimal ? 16 : 10);
  const std::string_view suffix(end, expression.end());
  return error == std::errc{} && (suffix.empty() || suffix == "U" || suffix == "ULL") ? std::optional(value)
                                                                                      : std::nullopt;
}

Origin origin_of(std::string_view expression, u64 bits) {
  expression = unbracketed(expression);
  if (const auto operand = cast_operand(expression, bits)) return origin_of(*operand, bits);
  const auto parts = outermost(expression);
  if (parts.size() == 2 && parts[0] == "~") {
    Origin origin = origin_of(parts[1], bits);
    origin.inverted = !origin.inverted;
    return origin;
  }
  if (parts.size() != 3) return {std::string(expression)};
  if (parts[1] == "&" && (~constant(parts[0]).value_or(0) & bits) == 0) return origin_of(parts[2], bits);
  const u64 amount = constant(parts[2]).value_or(64);
  const bool left = parts[1] == "<<" && amount <= static_cast<u64>(std::countr_zero(bits));
  const bool right = parts[1] == ">>" && amount <= static_cast<u64>(std::countl_zero(bits));
  if (!left && !right) return {std::string(expression)};
  Origin origin = origin_of(parts[0], left ? bits >> amount : bits << amount);
  origin.shift += left ? -static_cast<int>(amount) : static_cast<int>(amount);
  return origin;
}

std::string render(const Origin& origin, u64 mask) {
  return fmt::format("({:#x}ULL & ({}(QData)({}) {} {}))", mask, origin.inverted ? "~" : "", origin.source,
                     origin.shift < 0 ? "<<" : ">>", std::abs(origin.shift));
}

}  // namespace rvscout::fast
