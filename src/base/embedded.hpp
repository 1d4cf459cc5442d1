// Files that are compiled into the binary: the model's harness, the demo core and the built-in
// targets. See cmake/embed.cmake.
#pragma once

#include <filesystem>
#include <map>
#include <string_view>

namespace rvscout {

// Contents by path in the repository.
const std::map<std::string_view, std::string_view>& embedded_files();

// A folder in the cache that holds the files whose paths start with `prefix`.
std::filesystem::path unpack_embedded(std::string_view prefix);

}  // namespace rvscout
