// Compiles Verilator's output, the harness and Verilator's run-time library into a shared library.
#pragma once

#include "base/files.hpp"

namespace rvscout {

// Changes whenever the same sources would compile to another library.
std::string compile_recipe();

// `dir` holds Verilator's output, and gets the library. `include` is Verilator's own folder.
// Throws ToolError.
fs::path compile_model(const fs::path& dir, const fs::path& include, const std::string& version, bool waves);

}  // namespace rvscout
