// The links between the pages of the manual.
#include <cctype>
#include <map>
#include <regex>
#include <set>
#include <sstream>

#include "support/support.hpp"

namespace rvscout {
namespace {

struct Page {
  std::set<std::string> anchors;
  Words links;  // the relative ones
};

// As GitHub makes it.
std::string anchor_of(std::string_view heading) {
  std::string anchor;
  for (const char c : heading.substr(heading.find(' ') + 1)) {
    const auto byte = static_cast<unsigned char>(c);
    if (c == ' ') anchor += '-';
    if (std::isalnum(byte) != 0 || c == '-' || c == '_') anchor += static_cast<char>(std::tolower(byte));
  }
  return anchor;
}

Page read_page(const fs::path& path) {
  static const std::regex code("`[^`]*`");
  static const std::regex link(R"re((?:\]\(|src="|href=")([^)"]+))re");
  Page page;
  std::map<std::string, int> repeats;
  bool is_in_block = false;
  std::istringstream lines(read_file(path));
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("```")) is_in_block = !is_in_block;
    if (is_in_block) continue;
    if (line.starts_with('#')) {
      const std::string anchor = anchor_of(line);
      const int earlier = repeats[anchor]++;
      page.anchors.insert(earlier == 0 ? anchor : fmt::format("{}-{}", anchor, earlier));
    }
    const std::string prose = std::regex_replace(line, code, "");
    for (std::sregex_iterator each(prose.begin(), prose.end(), link), end; each != end; ++each) {
      if (each->str(1).find("://") == std::string::npos) page.links.push_back(each->str(1));
    }
  }
  return page;
}

std::map<fs::path, Page> read_pages() {
  const fs::path root = fs::canonical(SOURCE_DIR);
  std::map<fs::path, Page> pages;
  for (const char* name : {"README.md", "CHANGELOG.md"}) pages[root / name] = read_page(root / name);
  for (const auto& entry : fs::recursive_directory_iterator(root / "docs")) {
    if (entry.path().extension() == ".md") pages[entry.path()] = read_page(entry.path());
  }
  return pages;
}

TEST(Docs, LinkOnlyToFilesAndHeadingsThatExist) {
  const std::map<fs::path, Page> pages = read_pages();
  for (const auto& [path, page] : pages) {
    for (const std::string& link : page.links) {
      SCOPED_TRACE(path.string() + " links to " + link);
      const std::size_t hash = link.find('#');
      const fs::path file = hash == 0 ? path : (path.parent_path() / link.substr(0, hash)).lexically_normal();
      EXPECT_TRUE(fs::exists(file));
      if (hash == std::string::npos) continue;
      EXPECT_TRUE(pages.contains(file) && pages.at(file).anchors.contains(link.substr(hash + 1)));
    }
  }
}

TEST(Docs, AreAllInTheIndexAndTheReadme) {
  const Words index = read_page(SOURCE_DIR "/docs/README.md").links;
  const Words readme = read_page(SOURCE_DIR "/README.md").links;
  for (const auto& entry : fs::directory_iterator(SOURCE_DIR "/docs")) {
    const std::string name = entry.path().filename();
    if (!name.ends_with(".md") || name == "README.md") continue;
    EXPECT_THAT(index, testing::Contains(name));
    EXPECT_THAT(readme, testing::Contains("docs/" + name));
  }
}

}  // namespace
}  // namespace rvscout
