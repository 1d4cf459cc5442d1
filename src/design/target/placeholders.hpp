// The names in braces that a simulator's commands may have.
#pragma once

#include <map>
#include <string>
#include <string_view>

#include "base/bits.hpp"

namespace rvscout {

enum class Stage : u8 { build, program };
using Placeholders = std::map<std::string, std::string, std::less<>>;

// As a word of its own, this stands for the target's list.
constexpr std::string_view kVerilatorArgs = "{verilator_args}";

// `{{` and `}}` stand for braces. Values are not looked into. Throws InputError for an unknown name.
std::string fill_placeholders(std::string_view text, const Placeholders& values);

// Throws InputError unless the stage has every name in the text.
void check_placeholders(std::string_view text, Stage stage);

}  // namespace rvscout
