// Whose fault it is when a generated program does not take the path that was planned for it.
#pragma once

#include "gen/binding.hpp"

namespace rvscout {

// Throws InputError if the model's state shows that the target is the cause, and else ToolError.
[[noreturn]] void explain_stray(const Binding& b, std::string_view what);

}  // namespace rvscout
