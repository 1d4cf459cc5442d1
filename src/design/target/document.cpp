#include "design/target/document.hpp"

#include <algorithm>

#include "base/embedded.hpp"

namespace rvscout {
namespace {

constexpr u64 kLargestFile = u64{4} << 20;

// toml++ limits the nesting of brackets, but recurses once for each dot of a key.
void limit_dotted_keys(std::string_view text, const std::string& source) {
  constexpr unsigned kMostParts = 32;
  unsigned parts = 1;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (letter == '"' || letter == '\'') {
      const std::string quote(text.substr(at, 3) == std::string(3, letter) ? 3 : 1, letter);
      for (at += quote.size(); at < text.size() && !text.substr(at).starts_with(quote); ++at) {
        at += letter == '"' && text[at] == '\\' ? 1 : 0;
      }
      while (quote.size() == 3 && at + 1 < text.size() && text[at + 1] == letter) ++at;
    } else if (letter == '#') {
      at = std::min(text.find('\n', at), text.size()) - 1;
    } else if (letter == '=' || letter == ',' || letter == '\n') {
      parts = 1;
    } else if (letter == '.' && ++parts > kMostParts) {
      throw InputError("{}:{}: a key may have at most {} parts", source,
                       1 + std::ranges::count(text.substr(0, at), '\n'), kMostParts);
    }
  }
}

}  // namespace

toml::table parse_toml(std::string_view text, const std::string& source) {
  limit_dotted_keys(text, source);
  try {
    return toml::parse(text, source);
  } catch (const toml::parse_error& error) {
    throw InputError("{}:{}: {}", source, error.source().begin.line, error.description());
  }
}

toml::table read_toml(const std::string& path) { return parse_toml(read_file(path, kLargestFile), path); }

void merge(toml::table& base, toml::table& changes) {
  for (auto&& [key, node] : changes) {
    toml::table* inner = base[key].as_table();
    if (inner != nullptr && node.is_table()) {
      merge(*inner, *node.as_table());
    } else {
      node.visit([&, name = key](auto& value) {
        base.insert_or_assign(name, std::move(value), toml::preserve_source_value_flags);
      });
    }
  }
}

std::vector<std::string> embedded_names(std::string_view folder) {
  std::vector<std::string> names;
  for (const auto& [path, text] : embedded_files()) {
    if (path.starts_with(folder)) names.push_back(fs::path(path).stem());
  }
  return names;
}

}  // namespace rvscout
