// Small text helpers for parsers and their messages.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/bits.hpp"

namespace rvscout {

inline bool mentions(std::string_view text, std::string_view word) { return text.find(word) != std::string_view::npos; }

std::string lower_case(std::string_view text);

// Without the white space around it.
std::string_view trimmed(std::string_view text);

// In the pattern, `*` stands for any text, and nothing else is special.
bool matches_pattern(std::string_view pattern, const std::string& text);

// As in "1,024 cycles".
std::string counted(u64 count, std::string_view noun = "");

// Quoted, if a shell would otherwise change it.
std::string shell_word(const std::string& word);

// The non-empty pieces between any of the separators.
std::vector<std::string_view> split(std::string_view text, std::string_view separators);

// A decimal or 0x-prefixed number, perhaps negative, that fills the whole text.
std::optional<i64> parse_integer(std::string_view text);

// ". Did you mean `x`?" for the known word nearest to `word`, or nothing if none is near.
std::string suggestion(std::string_view word, const std::vector<std::string>& known);

}  // namespace rvscout
