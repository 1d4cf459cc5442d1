// The two ways a command can fail. Only `main` turns them into an exit status.
#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <utility>

namespace rvscout {

// The user's input is wrong. The message names the place and the cause.
class InputError : public std::runtime_error {
 public:
  template <class... Args>
  explicit InputError(fmt::format_string<Args...> text, Args&&... args)
      : std::runtime_error(fmt::format(text, std::forward<Args>(args)...)) {}
};

// Another program, or the operating system, failed us.
class ToolError : public std::runtime_error {
 public:
  template <class... Args>
  explicit ToolError(fmt::format_string<Args...> text, Args&&... args)
      : std::runtime_error(fmt::format(text, std::forward<Args>(args)...)) {}
};

}  // namespace rvscout
