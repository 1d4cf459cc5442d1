// TOML files, the user's or built in.
#pragma once

#include "base/files.hpp"
#include "design/target/section.hpp"

namespace rvscout {

// These throw InputError, and refuse what is past the limits of docs/targets.md.
toml::table parse_toml(std::string_view text, const std::string& source);
toml::table read_toml(const std::string& path);

// Tables merge key by key. Any other value, a list too, is replaced whole. `changes` is used up.
void merge(toml::table& base, toml::table& changes);

// Whether the user means a file, and not something built in. A folder that happens to share a
// built-in name does not hide it.
inline bool names_file(const std::string& name) {
  std::error_code ignored;
  return fs::is_regular_file(name, ignored) || name.ends_with(".toml");
}

// Of the built-in files in a folder, without their extensions.
std::vector<std::string> embedded_names(std::string_view folder);

}  // namespace rvscout
