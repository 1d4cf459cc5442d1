#include "design/target/placeholders.hpp"

#include <fmt/format.h>

#include "base/error.hpp"
#include "base/text.hpp"

namespace rvscout {

std::string fill_placeholders(std::string_view text, const Placeholders& values) {
  std::string filled;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const std::string_view rest = text.substr(at);
    if (rest.starts_with("{{") || rest.starts_with("}}")) {
      filled += text[at++];
    } else if (rest.starts_with('{')) {
      const std::size_t end = rest.find('}');
      if (end == std::string_view::npos) throw InputError("a `{{` is never closed. Write `{{{{` for a brace");
      const auto value = values.find(rest.substr(1, end - 1));
      if (value == values.end()) {
        std::vector<std::string> names;
        for (const auto& each : values) names.push_back(each.first);
        throw InputError("`{}` is not a placeholder here. Write `{{{{` for a brace, or use one of: {}",
                         rest.substr(0, end + 1), fmt::join(names, ", "));
      }
      filled += value->second;
      at += end;
    } else {
      filled += text[at];
    }
  }
  return filled;
}

void check_placeholders(std::string_view text, Stage stage) {
  if (text == kVerilatorArgs) return;
  Placeholders known;
  for (const char* name : {"build", "file_list", "top", "here", "sources"}) known[name];
  if (stage == Stage::program) {
    for (const char* name : {"job", "stimulus", "trace", "elf", "hex", "bin", "schedule", "seed", "name"}) known[name];
  }
  fill_placeholders(text, known);
}

}  // namespace rvscout
