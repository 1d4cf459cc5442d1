#include "support/planted.hpp"

#include <toml++/toml.h>

namespace rvscout {
namespace {

const toml::array& list(std::string_view name) {
  static const toml::table file = toml::parse_file(SOURCE_DIR "/bench/planted.toml");
  return *file["demo"][name].as_array();
}

std::string text(const toml::node& entry, std::string_view key) { return entry.at_path(key).value_or(""); }

}  // namespace

std::vector<Bug> demo_bugs() {
  std::vector<Bug> bugs;
  for (const toml::node& bug : list("bug")) bugs.push_back({text(bug, "name"), text(bug, "finding")});
  return bugs;
}

std::string plant(const Scratch& scratch, const Words& selected) {
  fs::copy(SOURCE_DIR "/rtl", scratch / "rtl", fs::copy_options::overwrite_existing | fs::copy_options::recursive);
  const auto edit = [&](const toml::node& entry, const std::string& to) {
    scratch.write(text(entry, "file"), replaced(scratch.read(text(entry, "file")), text(entry, "from"), to));
  };
  for (const toml::node& entry : list("wiring")) edit(entry, text(entry, "to"));
  u64 mask = 0;
  unsigned index = 0;
  for (const toml::node& bug : list("bug")) {
    std::string to = text(bug, "to");
    while (to.find("BUG") != std::string::npos) to = replaced(to, "BUG", fmt::format("demo_core.bug_i[{}]", index));
    edit(bug, to);
    mask |= static_cast<u64>(std::ranges::count(selected, text(bug, "name"))) << index++;
  }
  EXPECT_EQ(std::popcount(mask), selected.size());
  return scratch.write("planted.toml", fmt::format("extends = 'demo'\nrtl.root = '.'\nports.tie.bug_i = {}", mask));
}

}  // namespace rvscout
