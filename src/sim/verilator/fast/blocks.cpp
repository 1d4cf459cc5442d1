#include "sim/verilator/fast/blocks.hpp"

#include <fmt/core.h>

#include <bit>

#include "base/text.hpp"

namespace rvscout::fast {
namespace {

bool skip(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

// Joins lines up to the end of a statement or the start of a block.
std::string next_statement(std::span<const std::string_view> lines, std::size_t& at) {
  std::string text;
  while (at < lines.size() && !text.ends_with(';') && !text.ends_with('{') && !text.ends_with('}')) {
    std::string_view line = lines[at++];
    line.remove_prefix(indent_of(line));
    const bool continues_word = text.empty() || text.ends_with(' ') || text.ends_with('(') || line.starts_with('[');
    (text += continues_word ? "" : " ") += line;
  }
  // Lines also break before and inside an index.
  for (const std::string_view gap : {" [", "[ "}) {
    for (std::size_t found = 0; (found = text.find(gap, found)) != std::string::npos;)
      text.erase(found + gap.find(' '), 1);
  }
  return text;
}

// Up to 5.038 each bit has a block, which sets that bit of the last value in one of these ways:
//   S = (KEPT & S) | VALUE      S = KEPT & S      S = BIT | S      S = VALUE
std::optional<Watch> read_update(std::string_view statement, u32 counter) {
  const std::size_t equals = statement.find(" = ");
  const std::string_view word = statement.substr(0, equals);
  if (equals == std::string_view::npos || !mentions(word, kShadowMark)) return std::nullopt;
  std::string_view value = statement.substr(equals + 3, statement.size() - equals - 4);
  const auto with_word = [&](std::string_view expression, std::string_view operation) -> std::optional<u64> {
    const auto parts = outermost(expression);
    return parts.size() == 3 && parts[1] == operation && bare(parts[2]) == word ? constant(parts[0]) : std::nullopt;
  };
  const auto parts = outermost(value);
  u64 changed = 1;
  if (const auto kept = with_word(value, "&")) {
    changed = ~*kept;
    value = "0";
  } else if (const auto set = with_word(value, "|")) {
    changed = *set;
    value = parts[0];
  } else if (const auto rest = parts.size() == 3 && parts[1] == "|" ? with_word(parts[0], "&") : std::nullopt) {
    changed = ~*rest;
    value = parts[2];
  }
  if (changed == 0 || mentions(value, kShadowMark)) return std::nullopt;
  const u64 mask = changed & -changed;
  return Watch{std::string(word), mask, origin_of(value, mask), counter};
}

// From 5.040: VL_COV_TOGGLE_CHG_ST_<I, Q or W>(WIDTH, ARRAY + COUNTER, NEW, OLD);
std::vector<Watch> read_call(std::string_view statement, std::string_view array) {
  if (!skip(statement, "VL_COV_TOGGLE_CHG_ST_") || statement.size() < 4) return {};
  const bool wide = statement[0] == 'W';
  auto arguments = split_outside_brackets(statement.substr(2, statement.size() - 4), ',');
  if (arguments.size() != 4 || !skip(arguments[1], array) || !skip(arguments[1], " + ")) return {};
  const auto width = constant(arguments[0]);
  const auto first = constant(arguments[1]);
  constexpr u64 kWidest = 1 << 16;
  if (!width || *width > kWidest || !first || mentions(arguments[2], kShadowMark)) return {};
  std::vector<Watch> watches;
  const u64 step = wide ? 32 : 64;
  for (u64 low = 0; low < *width; low += step) {
    const u64 mask = low_mask(std::min(*width - low, step));
    const auto counter = static_cast<u32>(*first + 2 * low);
    const std::string value = wide ? fmt::format("({})[{}]", arguments[2], low / 32) : std::string(arguments[2]);
    watches.push_back({std::to_string(counter), mask, origin_of(value, mask), counter});
  }
  return watches;
}

bool read_toggles(const std::vector<std::string>& body, std::string_view array, Block& block) {
  std::optional<u32> counter;
  for (const std::string& statement : body) {
    const bool is_update = mentions(statement.substr(0, statement.find(" = ")), kShadowMark);
    if (const auto counted = counter_increment(statement, array)) {
      if (counter) return false;
      counter = counted;
    } else if (statement.starts_with("VL_COV_TOGGLE") && block.watches.empty()) {
      block.watches = read_call(statement, array);
      block.two_way = true;
    } else if (is_update && counter && block.watches.empty()) {
      const auto watch = read_update(statement, *counter);
      if (!watch) return false;
      block.watches = {*watch};
    } else if (statement.starts_with("__Vtemp") && !mentions(statement, "__Vcoverage")) {
      if (block.watches.empty()) block.preamble += statement;
    } else if (!is_update || !block.two_way || statement.starts_with("VL_COV_TOGGLE")) {
      return false;
    }
  }
  return !block.watches.empty();
}

}  // namespace

std::optional<u32> counter_increment(std::string_view statement, std::string_view array) {
  const bool plain = skip(statement, "++(");
  if (!skip(statement, array) || !skip(statement, "[")) return std::nullopt;
  const std::size_t end = statement.find(']');
  if (end == std::string_view::npos) return std::nullopt;
  if (statement.substr(end) != (plain ? "]);" : "].fetch_add(1, std::memory_order_relaxed);")) return std::nullopt;
  return constant(statement.substr(0, end));
}

std::optional<Block> read_block(std::span<const std::string_view> lines, std::string_view array) {
  if (!lines[0].substr(indent_of(lines[0])).starts_with("if (")) return std::nullopt;
  Block block;
  const std::string head = next_statement(lines, block.lines);
  if (!head.ends_with(") {")) return std::nullopt;
  const bool toggles = mentions(head, kShadowMark);
  std::vector<std::string> body;
  for (std::string statement; (statement = next_statement(lines, block.lines)) != "}";) {
    const bool belongs =
        toggles || !body.empty() || statement.starts_with("VL_COV_TOGGLE") || statement.starts_with("__Vtemp");
    if (!statement.ends_with(';') || !belongs) return std::nullopt;
    body.push_back(std::move(statement));
  }
  return read_toggles(body, array, block) ? std::optional(block) : std::nullopt;
}

}  // namespace rvscout::fast
