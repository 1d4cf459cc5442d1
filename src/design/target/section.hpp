// One table of a target file. Every error names the file, the line and the cause.
#pragma once

#include <toml++/toml.h>

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/error.hpp"
#include "base/text.hpp"

namespace rvscout {

// One value, or one element of a list.
class Entry {
 public:
  Entry(const toml::node& node, std::string name) : node_(&node), name_(std::move(name)) {}

  [[nodiscard]] std::string place() const;
  [[noreturn]] void fail(std::string_view problem) const { throw InputError("{}: `{}`: {}", place(), name_, problem); }

  [[nodiscard]] bool flag() const;
  // Whether it is `false`, which drops a table of the target that this one extends.
  [[nodiscard]] bool is_dropped() const { return node_->is_boolean() && !flag(); }
  [[nodiscard]] std::string text() const;
  // TOML's integers stop at 2^63, so a string such as "0xffffffff00000000" also serves.
  [[nodiscard]] u64 number(u64 lowest = 0, u64 highest = ~u64{0}) const;
  [[nodiscard]] u64 power_of_two(u64 lowest, u64 highest) const;
  [[nodiscard]] double real(double lowest, double highest) const;
  // The index of the text among `names`.
  [[nodiscard]] std::size_t choice(std::span<const std::string_view> names) const;
  // A single value counts as a list of one.
  [[nodiscard]] std::vector<Entry> list() const;

  [[nodiscard]] const toml::node& node() const { return *node_; }
  [[nodiscard]] const std::string& name() const { return name_; }

  // Runs `parse`, and gives an error from it this entry's place.
  template <class Parse>
  auto with_place(Parse&& parse) const {
    const std::string value = text();
    try {
      return parse(value);
    } catch (const InputError& error) {
      throw InputError("{}: {}", place(), error.what());
    }
  }

 private:
  const toml::node* node_;
  std::string name_;
};

class TomlSection {
 public:
  // Throws unless the entry is a table.
  explicit TomlSection(const Entry& entry);

  [[nodiscard]] std::optional<Entry> find(std::string_view key);
  [[nodiscard]] Entry require(std::string_view key);
  [[nodiscard]] std::vector<Entry> list(std::string_view key);
  // For a list whose elements are each held against all the others.
  [[nodiscard]] std::vector<Entry> short_list(std::string_view key);
  [[nodiscard]] std::vector<std::string> texts(std::string_view key);
  // An absent table, or `false` in its place, reads as an empty one.
  [[nodiscard]] TomlSection table(std::string_view key);
  // Every key, for tables whose keys the user chooses.
  [[nodiscard]] std::vector<std::pair<std::string, Entry>> entries();

  // These leave the field as it is if the key is absent.
  void read(std::string_view key, bool& field) {
    if (const auto entry = find(key)) field = entry->flag();
  }
  template <class Integer>
  void read(std::string_view key, Integer& field, u64 lowest, u64 highest) {
    if (const auto entry = find(key)) field = entry->number(lowest, highest);
  }
  template <class Enum>
  void read(std::string_view key, Enum& field, std::span<const std::string_view> names) {
    if (const auto entry = find(key)) field = static_cast<Enum>(entry->choice(names));
  }

  // Throws if the table has a key that nothing asked for, or lacks one that is required.
  void finish() const;
  [[nodiscard]] const Entry& entry() const { return entry_; }

 private:
  TomlSection(Entry entry, const toml::table& table) : entry_(std::move(entry)), table_(&table) {}
  [[nodiscard]] std::string full_name(std::string_view key) const;

  Entry entry_;
  const toml::table* table_;
  std::vector<std::string> known_;
};

}  // namespace rvscout
