#include "coverage/formats/verilator_file.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "coverage/formats/lines.hpp"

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

std::string unescaped(std::string_view value) {
  std::string text(value.substr(0, value.find('%')));
  for (std::size_t at = text.size(); at < value.size(); ++at) {
    u8 byte = 0;
    const char* digits = value.data() + at + 1;
    const bool is_escape =
        value[at] == '%' && at + 2 < value.size() && std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
    text += is_escape ? static_cast<char>(byte) : value[at];
    if (is_escape) at += 2;
  }
  return text;
}

}  // namespace

VerilatorKey::VerilatorKey(std::string_view key) {
  while (!key.empty()) {
    std::string_view value = take_until(key, '\1');
    if (value.size() > 1 && value[1] == '\2') {
      const char name = value[0];
      value.remove_prefix(2);
      switch (name) {
        case 'f': file = value; break;
        case 'l': line = value; break;
        case 'n': column = value; break;
        case 'o': comment = value; break;
        case 'h': instance = value; break;
        case 'S': lines = value; break;
        case 't': kind = value; break;
        default: break;
      }
    } else if (take_prefix(value, "page\2v_")) {  // as in v_toggle/module
      kind = take_until(value, '/');
      module = value.substr(0, value.find("__"));  // what follows stands for its parameters
    }
  }
}

Point verilator_point(std::string_view key) {
  const VerilatorKey fields(key);
  Point point{.kind = std::string(fields.kind),
              .group = unescaped(fields.group()),
              .file = unescaped(fields.file),
              .line = number_in<u32>(fields.line).value_or(0),
              .module = unescaped(fields.module),
              .key = std::string(key)};
  point.name = point.kind == "user" ? "cover" : point.kind;
  (point.name += ' ') += point.group;
  if (!fields.comment.empty()) (point.name += point.kind == "toggle" ? '.' : ' ') += unescaped(fields.comment);
  return point;
}

Point verilator_point(std::span<const char* const> fields) {
  std::string key;
  std::string_view instance;
  for (std::size_t i = 0; i + 1 < fields.size(); i += 2) {
    const std::string_view name = fields[i];
    if (name == "hier") instance = fields[i + 1];
    if (!name.empty() && name != "hier") append_field(key, name, fields[i + 1]);
  }
  append_field(key, "hier", instance);
  Point point = verilator_point(key);
  if (point.kind == "user") point.kind = kFunctional;
  return point;
}

void append_verilator_line(std::string& text, std::string_view key, u64 count) {
  (((text += "C '") += key) += "' ") += fmt::format_int(count).c_str();
  text += '\n';
}

std::string to_verilator_file(const Tally& tally) {
  std::string text(kVerilatorHeader);
  for (std::size_t point = 0; point < tally.points().size(); ++point) {
    const std::string& key = tally.points()[point].key;
    if (!key.empty()) append_verilator_line(text, key, tally.count(point));
  }
  return text;
}

}  // namespace rvscout
