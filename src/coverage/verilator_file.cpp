#include "coverage/verilator_file.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"

namespace rvscout {
namespace {

constexpr auto kShortKeys = std::to_array<std::pair<std::string_view, std::string_view>>({{"filename", "f"},
                                                                                          {"lineno", "l"},
                                                                                          {"column", "n"},
                                                                                          {"hier", "h"},
                                                                                          {"comment", "o"},
                                                                                          {"linescov", "S"},
                                                                                          {"fsm_var", "Fv"},
                                                                                          {"fsm_from", "Ff"},
                                                                                          {"fsm_to", "Ft"},
                                                                                          {"fsm_tag", "Fg"}});

void append_field(std::string& key, std::string_view name, std::string_view value) {
  const auto* found = std::ranges::find(kShortKeys, name, &std::pair<std::string_view, std::string_view>::first);
  ((key += '\1') += found != kShortKeys.end() ? found->second : name) += '\2';
  for (const char letter : value) {
    const auto byte = static_cast<unsigned char>(letter);
    if (byte < ' ' || byte > '~' || letter == '%' || letter == '"') {
      key += fmt::format("%{:02X}", byte);
    } else {
      key += letter;
    }
  }
}

}  // namespace

Point verilator_point(std::span<const char* const> fields) {
  Point point;
  std::string_view comment;
  std::string_view instance;
  for (std::size_t i = 0; i + 1 < fields.size(); i += 2) {
    const std::string_view name = fields[i];
    const std::string_view value = fields[i + 1];
    if (name == "filename") point.file = value;
    if (name == "lineno") point.line = parse_integer(value).value_or(0);
    if (name == "comment") comment = value;
    if (name == "hier") instance = value;
    // As in v_toggle/module.
    if (name == "page") {
      const std::string_view module = value.substr(value.find('/') + 1);
      point.kind = value.substr(2, value.find('/') - 2);
      point.module = module.substr(0, module.find("__"));  // what follows stands for its parameters
    }
    if (!name.empty() && name != "hier") append_field(point.key, name, value);
  }
  append_field(point.key, "hier", instance);
  point.group = instance.substr(instance.starts_with("TOP.") ? 4 : 0);
  point.name = fmt::format("{} {}{}{}", point.kind == "user" ? "cover" : point.kind, point.group,
                           point.kind == "toggle" ? '.' : ' ', comment);
  if (point.kind == "user") point.kind = kFunctional;
  return point;
}

std::string to_verilator_file(const Tally& tally) {
  std::string text = "# SystemC::Coverage-3\n";
  for (std::size_t point = 0; point < tally.points().size(); ++point) {
    const std::string& key = tally.points()[point].key;
    if (!key.empty()) fmt::format_to(std::back_inserter(text), "C '{}' {}\n", key, tally.count(point));
  }
  return text;
}

}  // namespace rvscout
