// Verilator's coverage.dat: a line for each point, with its key and its count.
#include <tsl/robin_map.h>
#include <xxhash.h>

#include "coverage/formats/formats.hpp"
#include "coverage/formats/source_lines.hpp"
#include "coverage/formats/verilator_file.hpp"

namespace rvscout {
namespace {

struct Key {
  std::string_view text;
  u64 hash;  // taken while the text is in the cache

  bool operator==(const Key& other) const { return hash == other.hash && text == other.text; }
};

struct KeyHash {
  std::size_t operator()(const Key& key) const { return key.hash; }
};

using Entries = std::vector<std::pair<Key, u64>>;

// A key that comes again is the same point, as in files that were joined end to end.
void add_entries(Entries entries, Table& table, Section& section) {
  tsl::robin_map<Key, std::size_t, KeyHash> numbers(2 * entries.size());
  std::size_t size = 0;
  for (const auto& [key, count] : entries) {
    const auto [entry, is_new] = numbers.try_emplace(key, size);
    if (is_new) entries[size++] = {key, count};
    if (!is_new) entries[entry->second].second = add_counts(entries[entry->second].second, count);
  }
  for (std::size_t i = 0; i < size; ++i) table.add(section, 0, entries[i].second, {entries[i].first.text});
}

}  // namespace

void read_verilator(ReportLines lines, Table& table) {
  std::unordered_map<const Section*, Entries> by_section;
  const Section* section = nullptr;
  Entries* entries = nullptr;
  for (std::string_view line; lines.next(line);) {
    line = unindented(line);
    if (line.empty() || line.starts_with('#')) continue;
    const std::size_t end = take_prefix(line, "C '") ? line.rfind("' ") : std::string_view::npos;
    const auto count = end != std::string_view::npos ? number_in(unindented(line.substr(end + 2))) : std::nullopt;
    if (!count || line.find('\2') > end) lines.expected("a point of a Verilator coverage file, as in C '...' 12");
    const std::string_view text = line.substr(0, end);
    const VerilatorKey key(text);
    if (section == nullptr || section->kind != key.kind || section->group != key.group()) {
      section = &table.section(key.kind, {std::string(key.group()), std::string(key.module), true});
      entries = &by_section[section];
    }
    // A few bytes can give a point thousands of lines, and converting takes memory for each.
    if (table.options.names && key.lines.find('-') != std::string_view::npos) {
      constexpr std::size_t kBytesALine = 100;
      table.make_room(*section, 1, kBytesALine * lines_of(verilator_point(text)).size());
    }
    entries->emplace_back(Key{text, XXH3_64bits(text.data(), text.size())}, *count);
  }
  for (Section& each : table.sections) add_entries(std::move(by_section[&each]), table, each);
}

}  // namespace rvscout
