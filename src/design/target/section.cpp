#include "design/target/section.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

namespace rvscout {

std::string Entry::place() const {
  const toml::source_region& source = node_->source();
  return fmt::format("{}:{}", source.path ? *source.path : "target", source.begin.line);
}

bool Entry::flag() const {
  if (!node_->is_boolean()) fail("expected true or false");
  return node_->as_boolean()->get();
}

std::string Entry::text() const {
  if (!node_->is_string()) fail("expected text in quotes");
  return node_->as_string()->get();
}

u64 Entry::number(u64 lowest, u64 highest) const {
  const std::optional<i64> parsed = node_->is_string() ? parse_integer(text()) : node_->value_exact<i64>();
  if (!parsed) fail("expected a whole number");
  const auto value = static_cast<u64>(*parsed);
  if (value < lowest || value > highest) {
    fail(highest > 0xffffff ? fmt::format("expected a number from {:#x} to {:#x}", lowest, highest)
                            : fmt::format("expected a number from {} to {}", lowest, highest));
  }
  return value;
}

u64 Entry::power_of_two(u64 lowest, u64 highest) const {
  const u64 value = number(lowest, highest);
  if (!std::has_single_bit(value)) fail("expected a power of two");
  return value;
}

double Entry::real(double lowest, double highest) const {
  const std::optional<double> value = node_->is_number() ? node_->value<double>() : std::nullopt;
  if (!value || !(*value >= lowest && *value <= highest)) {
    fail(fmt::format("expected a number from {} to {}", lowest, highest));
  }
  return *value;
}

std::size_t Entry::choice(std::span<const std::string_view> names) const {
  const auto found = std::ranges::find(names, lower_case(text()));
  if (found == names.end()) fail(fmt::format("found `{}`, but expected one of: {}", text(), fmt::join(names, ", ")));
  return found - names.begin();
}

std::vector<Entry> Entry::list() const {
  if (!node_->is_array()) return {*this};
  std::vector<Entry> elements;
  for (const toml::node& element : *node_->as_array()) elements.emplace_back(element, name_);
  return elements;
}

TomlSection::TomlSection(const Entry& entry) : entry_(entry), table_(entry.node().as_table()) {
  if (table_ == nullptr) entry.fail("expected a table");
}

std::string TomlSection::full_name(std::string_view key) const {
  return entry_.name().empty() ? std::string(key) : fmt::format("{}.{}", entry_.name(), key);
}

std::optional<Entry> TomlSection::find(std::string_view key) {
  known_.emplace_back(key);
  const toml::node* node = table_->get(key);
  if (node == nullptr) return std::nullopt;
  return Entry(*node, full_name(key));
}

Entry TomlSection::require(std::string_view key) {
  if (auto entry = find(key)) return *entry;
  for (const auto& [other, node] : *table_) {
    const bool known = std::ranges::count(known_, other.str()) != 0;
    if (const std::string hint = suggestion(other.str(), {std::string(key)}); !known && !hint.empty()) {
      Entry(node, full_name(other.str())).fail("unknown key" + hint);
    }
  }
  throw InputError("{}: `{}` is missing", entry_.place(), full_name(key));
}

std::vector<Entry> TomlSection::list(std::string_view key) {
  const auto entry = find(key);
  return entry ? entry->list() : std::vector<Entry>{};
}

std::vector<Entry> TomlSection::short_list(std::string_view key) {
  constexpr std::size_t kLongest = 256;
  std::vector<Entry> entries = list(key);
  if (entries.size() > kLongest) entries[kLongest].fail(fmt::format("there may be at most {}", kLongest));
  return entries;
}

std::vector<std::string> TomlSection::texts(std::string_view key) {
  std::vector<std::string> values;
  for (const Entry& entry : list(key)) values.push_back(entry.text());
  return values;
}

TomlSection TomlSection::table(std::string_view key) {
  static const toml::table empty;
  const auto entry = find(key);
  return entry && !entry->is_dropped() ? TomlSection(*entry) : TomlSection(Entry(entry_.node(), full_name(key)), empty);
}

std::vector<std::pair<std::string, Entry>> TomlSection::entries() {
  std::vector<std::pair<std::string, Entry>> all;
  for (const auto& [key, node] : *table_) {
    known_.emplace_back(key.str());
    all.emplace_back(key.str(), Entry(node, full_name(key.str())));
  }
  return all;
}

void TomlSection::finish() const {
  for (const auto& [key, node] : *table_) {
    if (std::ranges::count(known_, key.str()) != 0) continue;
    Entry(node, full_name(key.str())).fail("unknown key" + suggestion(key.str(), known_));
  }
}

}  // namespace rvscout
